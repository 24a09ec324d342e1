name: managed
aliases: [eks, gke, aks]
summary: EKS, GKE, AKS and others with no control-plane nodes
note: >-
  There is no pool, so a pin is removed. A pinned DaemonSet stays pinned. For an AKS system pool, see
  `aks-system`.
source: the providers' manuals; for AKS, MicrosoftDocs/azure-aks-docs, articles/aks/use-system-pools.md
stances:
  pinned: allow
samples: [eks]
