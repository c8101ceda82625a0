import torch.nn.functional as F

from .. import bind, overflows

bind(embedding=F.embedding, bilinear=F.bilinear)
overflows("bilinear", source="PyTorch's note on numerical accuracy, under Extremal values")
