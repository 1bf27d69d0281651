// A worker's clock, which keeps time while the tab is hidden.

setInterval(() => postMessage(null), 1000 / 30);
