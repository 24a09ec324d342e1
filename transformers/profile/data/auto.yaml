name: auto
summary: worked out from the real nodes
note: >-
  It needs `--live`, `--nodes` or `nodes`. The pool is `poolSelector`, or else the control plane in a spelling that all its
  nodes share, and `poolTaints` is every taint of the pool but PreferNoSchedule and temporary ones
  (a node's conditions, `uninitialized`, the autoscalers', and those of agents that have yet to start).
  With no pool it acts as `managed`. With no
  untainted node outside the pool, `others`, `agents` and `workerOnly` are `allow`. On one node, spread is softened.
