"""Who in a group photo looks most, and least, like the others. Give it the photo's path."""

import sys

from mien.learning.likeness import unlikeness

faces, distances = unlikeness(sys.argv[1])
for title, row in (("most", distances.argmin()), ("least", distances.argmax())):
    face = faces[row]
    print(f"{title} like the others: face {face.id}, at x = {face.box.left:.0f}")
