"""How long each face in a video was seen, and how much it turned. Give it the video's path."""

import sys

import mien

table = mien.analyze_video(sys.argv[1], measure="pose").to_pandas()
people = table.groupby("face").agg(frames=("frame", "size"), yaw_spread=("yaw", "std"))
print(people.sort_values("yaw_spread", ascending=False).round(1))
