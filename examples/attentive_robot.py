"""A robot that turns to whoever looks at it: python attentive_robot.py [CLIP_OR_URL]"""

import math
import sys

import mien

source = sys.argv[1] if len(sys.argv) > 1 else 0  # Camera 0.
greeted = set()

for _, faces in mien.Analyzer(measure="pose,eyes").stream(source):
    for face in faces:
        # Two limits, so that a doubtful glance does not make the robot dither.
        if face.eye_contact > 0.7 and face.id not in greeted:
            greeted.add(face.id)
            bearing = math.degrees(math.atan2(face.pose.head_x, face.pose.head_z))
            print(f"turn to {bearing:+.0f} degrees and greet face {face.id}")
    for gone in greeted - {face.id for face in faces if not face.eye_contact < 0.3}:
        greeted.remove(gone)
        print(f"face {gone} looks away; rest")
