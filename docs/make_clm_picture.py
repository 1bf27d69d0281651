"""Draw images/clm.jpg, the steps of one fit: python docs/make_clm_picture.py"""

from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from mien.geometry.crops import Square
from mien.tracking.clm.experts import shipped_experts, view_of
from mien.tracking.clm.fitter import CLOSING_IN, FIRST, Clm
from mien.tracking.clm.patches import FACE_PIXELS, Canvas
from mien.tracking.clm.shapes import Shape
from mien.workflows.samples import portrait

START = Square(184, 168, 130, -0.1)  # Worse than a detector's, so that the steps show.
SHOWN = {"jaw": 4, "brow": 19, "eye's corner": 45, "nose": 33, "mouth's corner": 48, "lip": 57}
RUNS = [range(17), range(17, 22), range(22, 27), range(27, 31), range(31, 36)]
RUNS += [[*range(first, last), first] for first, last in ((36, 42), (42, 48), (48, 60))]
BLUE, AMBER, WIDTH = "#56ccf2", "#ffb830", 11

image, experts = portrait("collins"), shipped_experts()
shapes = [Shape.filling(START), *(one.shape for one in Clm(experts).rounds(image, START))]
titles = ["the mean face"] + [
    f"{FACE_PIXELS[one.scale]} px, window {one.width}" for one in (FIRST, *CLOSING_IN)
]
figure = Figure((12, 6.4), layout="constrained")
steps, patches, maps = figure.subplots(3, 6)
for axes, shape, title in zip(steps, shapes, titles, strict=True):
    axes.imshow(image, extent=(0, 400, 400, 0))
    for run in RUNS:
        axes.plot(*shape.points[list(run)].T, color=BLUE, linewidth=1.3)
    axes.set(xlim=(100, 300), ylim=(280, 80), title=title)

before, after = shapes[1], shapes[-1]
canvas = Canvas(image, before.square, 1)
centres = np.rint(canvas.place(before.points)).astype(int)
responses = experts.respond(canvas, 1, view_of(before.yaw), centres, WIDTH)
for patch, response, (name, point) in zip(patches, maps, SHOWN.items(), strict=True):
    (x, y), half = centres[point], WIDTH / 2
    patch.imshow(canvas.pixels, interpolation="bicubic")
    patch.set(xlim=(x - 2 * half, x + 2 * half), ylim=(y + 2 * half, y - 2 * half), title=name)
    patch.plot(x + half * np.r_[-1, 1, 1, -1, -1], y + half * np.r_[-1, -1, 1, 1, -1], "w", lw=1)
    response.imshow(responses[point], "magma", extent=(x - half, x + half, y + half, y - half))
    for axes in (patch, response):
        axes.plot(*canvas.place(before.points)[point], "o", color=AMBER, markeredgecolor="k")
        axes.plot(*canvas.place(after.points)[point], "o", color=BLUE, markeredgecolor="k")
for row, label in ((steps, "rounds"), (patches, "windows"), (maps, "response maps")):
    row[0].set_ylabel(label, fontsize=12)
    for axes in row:
        axes.set(xticks=[], yticks=[])
figure.savefig(Path(__file__).with_name("images") / "clm.jpg", dpi=100, pil_kwargs={"quality": 85})
