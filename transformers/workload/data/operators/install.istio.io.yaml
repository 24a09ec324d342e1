- project: Istio
  podSpecs:
  # k8s is a strategic merge patch of what the chart renders: its maps merge with the chart's, and its lists replace them
  # (istio/istio operator/pkg/render/postprocess.go). The profile decides which components run
  # (manifests/profiles/default.yaml). istiod tolerates the taint that it removes, beside those of its values
  # (manifests/charts/istio-control/istio-discovery/templates/deployment.yaml).
  - &istiod
    group: install.istio.io
    kind: IstioOperator
    part: istiod
    path: spec.components.pilot.k8s
    when: spec.profile!=empty|remote, spec.components.pilot.enabled!=false
    fields: {nodeSelector: nodeSelector, affinity: affinity, tolerations: tolerations}
    create: true
    replicas: spec.components.pilot.k8s.hpaSpec.minReplicas|spec.components.pilot.k8s.replicaCount
    resources: spec.components.pilot.k8s.resources
    inherits: spec.values.pilot
    merges: nodeSelector,affinity
    defaults:
      tolerations:
      - {key: cni.istio.io/not-ready, operator: Exists}
    keepsDefaults: true
  - <<: *istiod
    when: spec.components.pilot.enabled=true

  # Every gateway of a direction reads the same values, or else the global ones. The chart renders their nodeSelector as a
  # node affinity, which one in k8s would replace (istio/istio manifests/charts/gateways/istio-ingress and istio-egress,
  # templates/deployment.yaml and _affinity.tpl).
  - &ingress
    group: install.istio.io
    kind: IstioOperator
    part: ingress
    path: spec.components.ingressGateways.k8s
    when: >-
      spec.components.ingressGateways.enabled!=false,
      !spec.values.gateways.istio-ingressgateway.nodeSelector|spec.values.global.defaultNodeSelector
    fields: {nodeSelector: nodeSelector, affinity: affinity, tolerations: tolerations}
    create: true
    within: spec.components.ingressGateways
    replicas: spec.components.ingressGateways.k8s.hpaSpec.minReplicas|spec.components.ingressGateways.k8s.replicaCount
    labels: spec.components.ingressGateways.label
    resources: spec.components.ingressGateways.k8s.resources
    inheritsFields:
      tolerations: spec.values.gateways.istio-ingressgateway.tolerations|spec.values.global.defaultTolerations
    replaces: affinity
  - <<: *ingress
    when: >-
      spec.components.ingressGateways.enabled!=false,
      !spec.components.ingressGateways.k8s.affinity.nodeAffinity
    fields: &noNodeAffinity
      nodeSelector: nodeSelector
      podAffinity: affinity.podAffinity
      podAntiAffinity: affinity.podAntiAffinity
      tolerations: tolerations
    inheritsFields:
      nodeSelector: spec.values.gateways.istio-ingressgateway.nodeSelector|spec.values.global.defaultNodeSelector
      tolerations: spec.values.gateways.istio-ingressgateway.tolerations|spec.values.global.defaultTolerations
    merges: nodeSelector
  - <<: *ingress
    when: spec.components.ingressGateways.enabled!=false
    leave: its node affinity may hide the nodeSelector that spec.values gives it; keep only one of the two
  - &egress
    group: install.istio.io
    kind: IstioOperator
    part: egress
    path: spec.components.egressGateways.k8s
    when: >-
      spec.components.egressGateways.enabled!=false,
      !spec.values.gateways.istio-egressgateway.nodeSelector|spec.values.global.defaultNodeSelector
    fields: {nodeSelector: nodeSelector, affinity: affinity, tolerations: tolerations}
    create: true
    within: spec.components.egressGateways
    replicas: spec.components.egressGateways.k8s.hpaSpec.minReplicas|spec.components.egressGateways.k8s.replicaCount
    labels: spec.components.egressGateways.label
    resources: spec.components.egressGateways.k8s.resources
    inheritsFields:
      tolerations: spec.values.gateways.istio-egressgateway.tolerations|spec.values.global.defaultTolerations
    replaces: affinity
  - <<: *egress
    when: >-
      spec.components.egressGateways.enabled!=false,
      !spec.components.egressGateways.k8s.affinity.nodeAffinity
    fields: *noNodeAffinity
    inheritsFields:
      nodeSelector: spec.values.gateways.istio-egressgateway.nodeSelector|spec.values.global.defaultNodeSelector
      tolerations: spec.values.gateways.istio-egressgateway.tolerations|spec.values.global.defaultTolerations
    merges: nodeSelector
  - <<: *egress
    when: spec.components.egressGateways.enabled!=false
    leave: its node affinity may hide the nodeSelector that spec.values gives it; keep only one of the two

  # The profile's own gateway has no entry to write to.
  - group: install.istio.io
    kind: IstioOperator
    part: ingress
    path: spec.values.gateways.istio-ingressgateway
    when: spec.profile!=empty|remote|minimal|ambient|openshift-ambient, !spec.components.ingressGateways
    fields: {nodeSelector: nodeSelector, tolerations: tolerations}
    create: true
    leave: >-
      the profile adds this gateway, and the manifest does not list it; add istio-ingressgateway to
      spec.components.ingressGateways
  - group: install.istio.io
    kind: IstioOperator
    part: egress
    path: spec.values.gateways.istio-egressgateway
    when: spec.profile=demo, !spec.components.egressGateways
    fields: {nodeSelector: nodeSelector, tolerations: tolerations}
    create: true
    leave: >-
      the profile adds this gateway, and the manifest does not list it; add istio-egressgateway to
      spec.components.egressGateways

  # The agents tolerate everything, and a selector would take the mesh off other nodes (istio/istio, the DaemonSets in
  # manifests/charts). The profiles for ambient mode and OpenShift switch them on (manifests/profiles).
  - &cni
    group: install.istio.io
    kind: IstioOperator
    part: cni
    path: spec.components.cni.k8s
    when: spec.components.cni.enabled=true
    daemon: true
    fields: {tolerations: tolerations}
    create: true
    resources: spec.components.cni.k8s.resources
    inherits: spec.values.cni
    defaults:
      tolerations:
      - {operator: Exists, effect: NoSchedule}
      - {key: CriticalAddonsOnly, operator: Exists}
      - {operator: Exists, effect: NoExecute}
  - <<: *cni
    when: spec.profile=ambient|openshift|openshift-ambient, spec.components.cni.enabled!=false
  - &ztunnel
    <<: *cni
    part: ztunnel
    path: spec.components.ztunnel.k8s
    when: spec.components.ztunnel.enabled=true
    resources: spec.components.ztunnel.k8s.resources
    inherits: spec.values.ztunnel
  - <<: *ztunnel
    when: spec.profile=ambient|openshift-ambient, spec.components.ztunnel.enabled!=false
