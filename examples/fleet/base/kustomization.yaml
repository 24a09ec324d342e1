namespace: shop
resources:
- web.yaml
- cache.yaml
