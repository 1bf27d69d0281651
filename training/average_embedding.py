"""The mean of SFace's embeddings of web photos: python -m training.average_embedding DATA"""

import numpy as np

from mien.identity.aligning import aligned_face, identity_window
from mien.identity.embedder import Embedder
from mien.identity.matching import WEIGHTS_FILE
from training.datasets import Dataset, parser
from training.places import WEIGHTS

if __name__ == "__main__":
    genki, embed = Dataset(parser(__doc__).parse_args().data, "genki"), Embedder()
    embeddings = [
        embed(aligned_face(image, identity_window(mesh)))
        for image, mesh in zip(genki.images(), genki.meshes(), strict=True)
        if np.isfinite(mesh).all()
    ]
    np.save(WEIGHTS / WEIGHTS_FILE, np.mean(embeddings, axis=0))
