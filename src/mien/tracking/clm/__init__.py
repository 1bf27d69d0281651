"""The constrained local model of Saragih, Lucey and Cohn 2011. Read `fitter` first."""
