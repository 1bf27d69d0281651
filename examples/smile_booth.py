"""Take a photo when someone smiles: python smile_booth.py [CLIP_OR_URL]"""

import sys
from datetime import datetime

from PIL import Image

import mien

source = sys.argv[1] if len(sys.argv) > 1 else 0  # Camera 0.
ready_at = 0.0

for frame, faces in mien.Analyzer(measure="expression").stream(source):
    if frame.time >= ready_at and any(face.smile > 0.8 for face in faces):
        name = f"smile_{datetime.now():%Y-%m-%d_%H-%M-%S}_{frame.index}.jpg"
        Image.fromarray(frame.image).save(name)
        print("saved", name)
        ready_at = frame.time + 3
