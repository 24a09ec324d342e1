resources:
- ../../base
- billing.yaml
patches:
- path: cache.yaml
