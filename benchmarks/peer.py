"""The peers' side of each benchmark. It runs in MediaPipe's environment, and never imports mien.

python peer.py JOB TASK_FILE ARGUMENT...
"""

import csv
import sys
import time
from pathlib import Path

import cv2
import mediapipe as mp
import numpy as np
from mediapipe.tasks.python import BaseOptions, vision


def landmarker(task, mode, faces=1):
    options = vision.FaceLandmarkerOptions(
        base_options=BaseOptions(model_asset_path=task),
        running_mode=mode,
        num_faces=faces,
        output_face_blendshapes=True,
        output_facial_transformation_matrixes=True,
    )
    return vision.FaceLandmarker.create_from_options(options)


def frames(clip):
    """RGB frames, with their times in whole milliseconds."""
    capture = cv2.VideoCapture(clip)
    while (picture := capture.read()[1]) is not None:
        yield cv2.cvtColor(picture, cv2.COLOR_BGR2RGB), round(capture.get(cv2.CAP_PROP_POS_MSEC))


def wrapped(image):
    return mp.Image(mp.ImageFormat.SRGB, image)


def read_photo(path):
    return wrapped(cv2.cvtColor(cv2.imread(path), cv2.COLOR_BGR2RGB))


def frame_time(task, clip):
    """Print the mean seconds for a frame, without decoding."""
    model = landmarker(task, vision.RunningMode.VIDEO)
    spent = []
    for image, milliseconds in frames(clip):
        began = time.perf_counter()
        model.detect_for_video(wrapped(image), milliseconds)
        spent.append(time.perf_counter() - began)
    print(np.mean(spent))


def paced(task, clip):
    """With frames at their own times, print the median and 95th milliseconds, and the CPU share."""
    model = landmarker(task, vision.RunningMode.VIDEO)
    spent, zero, busy = [], time.perf_counter(), time.process_time()
    for image, milliseconds in frames(clip):
        time.sleep(max(zero + milliseconds / 1000 - time.perf_counter(), 0))
        began = time.perf_counter()
        model.detect_for_video(wrapped(image), milliseconds)
        spent.append((time.perf_counter() - began) * 1000)
    share = (time.process_time() - busy) / (time.perf_counter() - zero)
    print(np.percentile(spent, [50, 95]).round(1), f"{share:.1%}")


def rows_of(key, result):
    faces = zip(result.facial_transformation_matrixes, result.face_blendshapes, strict=True)
    return ([key, *matrix[:3].ravel(), *(one.score for one in shapes)] for matrix, shapes in faces)


def photo_table(task, folder, table):
    """Each photo's name, pose and blendshapes to CSV."""
    model = landmarker(task, vision.RunningMode.IMAGE)
    with Path(table).open("w", newline="") as file:
        for path in sorted(Path(folder).iterdir()):
            csv.writer(file).writerows(rows_of(path, model.detect(read_photo(str(path)))))


def landmarker_table(task, clip, table, faces=1):
    """Time, pose and blendshapes to CSV."""
    model = landmarker(task, vision.RunningMode.VIDEO, int(faces))
    with Path(table).open("w", newline="") as file:
        rows = csv.writer(file)
        for image, milliseconds in frames(clip):
            result = model.detect_for_video(wrapped(image), milliseconds)
            rows.writerows(rows_of(milliseconds, result))


def facemesh_table(task, clip, table):
    """Time and one point to CSV, which is less work than any real use."""
    model = mp.solutions.face_mesh.FaceMesh(refine_landmarks=True)
    with Path(table).open("w", newline="") as file:
        rows = csv.writer(file)
        for image, milliseconds in frames(clip):
            for face in model.process(image).multi_face_landmarks or ():
                rows.writerow([milliseconds, face.landmark[4].x, face.landmark[4].y])


def first_result(task, photo):
    assert landmarker(task, vision.RunningMode.IMAGE).detect(read_photo(photo)).face_landmarks


def photos(task, listing, output):
    """Save the first face's rotation and blendshapes for each listed photo, NaN if it has none."""
    model = landmarker(task, vision.RunningMode.IMAGE)
    paths = Path(listing).read_text().splitlines()
    rotations, shapes = np.full((len(paths), 3, 3), np.nan), np.full((len(paths), 52), np.nan)
    names = []
    for row, path in enumerate(paths):
        result = model.detect(read_photo(path))
        if result.face_landmarks:
            rotations[row] = result.facial_transformation_matrixes[0][:3, :3]
            shapes[row] = [one.score for one in result.face_blendshapes[0]]
            names = [one.category_name for one in result.face_blendshapes[0]]
    np.savez(output, rotations=rotations, blendshapes=shapes, names=names)


def track(task, clip, faces, output):
    """Save points (frames, faces, 478, 2) in pixels, from left to right, NaN where not found."""
    model = landmarker(task, vision.RunningMode.VIDEO, int(faces))
    points = []
    for image, milliseconds in frames(clip):
        found = model.detect_for_video(wrapped(image), milliseconds).face_landmarks
        row = np.full((int(faces), 478, 2), np.nan)
        for slot, face in enumerate(sorted(found, key=lambda face: face[4].x)):
            row[slot] = [(point.x * image.shape[1], point.y * image.shape[0]) for point in face]
        points.append(row)
    np.savez(output, points=points)


def mesh_on_crops(task, crops, output):
    """Save the attention mesh's points for crops of 192 pixels, from MediaPipe's own graph."""
    from google.protobuf import text_format
    from mediapipe.framework.calculator_pb2 import CalculatorGraphConfig
    from mediapipe.framework.formats.rect_pb2 import NormalizedRect
    from mediapipe.python.solution_base import SolutionBase

    config = """
        input_stream: "image" input_stream: "roi" input_side_packet: "attention"
        output_stream: "points"
        node {
            calculator: "FaceLandmarkCpu"
            input_stream: "IMAGE:image" input_stream: "ROI:roi"
            input_side_packet: "WITH_ATTENTION:attention" output_stream: "LANDMARKS:points"
        }"""
    graph = SolutionBase(
        graph_config=text_format.Parse(config, CalculatorGraphConfig()),
        side_inputs={"attention": True},
        outputs=["points"],
    )
    whole = NormalizedRect(x_center=0.5, y_center=0.5, width=1, height=1)
    results = [graph.process({"image": crop, "roi": whole}).points for crop in np.load(crops)]
    points = [[(point.x, point.y, point.z) for point in result.landmark] for result in results]
    np.savez(output, points=np.array(points) * 192)


if __name__ == "__main__":
    globals()[sys.argv[1]](*sys.argv[2:])
