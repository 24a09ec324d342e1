apiVersion: argoproj.io/v1alpha1
kind: Application
metadata:
  name: disks
  namespace: argocd
spec:
  project: default
  source:
    repoURL: https://example.com/platform.git
    path: base
    kustomize: {}
  destination:
    name: in-cluster
