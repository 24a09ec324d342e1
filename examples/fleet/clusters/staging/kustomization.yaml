resources:
- ../../base
