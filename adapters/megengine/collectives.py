from .. import unsupported

unsupported(
    "broadcast",
    "reduce",
    "all_reduce",
    "reduce_scatter",
    "sync_batch_norm",
    "sharded_cross_entropy",
    "two_stage_model",
    reason="MegEngine's process groups need a GPU for each rank",
)
