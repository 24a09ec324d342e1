- project: Keycloak
  podSpecs:
  # scheduling has no nodeSelector, and each field of the unsupported pod template hides its own (keycloak/keycloak
  # operator/src/main/java/org/keycloak/operator/controllers/KeycloakDeploymentDependentResource.java).
  - group: k8s.keycloak.org
    kind: Keycloak
    path: spec.scheduling
    when: "!spec.unsupported.podTemplate.spec.nodeSelector, !spec.unsupported.podTemplate.spec.affinity, !spec.unsupported.podTemplate.spec.tolerations"
    fields: {affinity: affinity, tolerations: tolerations, topologySpreadConstraints: topologySpreadConstraints}
    create: true
    replicas: spec.instances
    labels: spec.unsupported.podTemplate.metadata.labels
    addedLabels: app=keycloak,app.kubernetes.io/managed-by=keycloak-operator,app.kubernetes.io/instance=$(name),app.kubernetes.io/component=server
    resources: spec.resources
  - group: k8s.keycloak.org
    kind: Keycloak
    path: spec.unsupported.podTemplate.spec
    when: spec.unsupported.podTemplate.spec.nodeSelector|spec.unsupported.podTemplate.spec.affinity|spec.unsupported.podTemplate.spec.tolerations, spec.scheduling
    replicas: spec.instances
    labels: spec.unsupported.podTemplate.metadata.labels
    addedLabels: app=keycloak,app.kubernetes.io/managed-by=keycloak-operator,app.kubernetes.io/instance=$(name),app.kubernetes.io/component=server
    resources: spec.resources
    inherits: spec.scheduling

  # Without spec.scheduling, the update and import Jobs keep the template's nodeSelector but lose its affinity and
  # tolerations (handleJobScheduling in the operator's KeycloakRealmImportJobDependentResource.java).
  - group: k8s.keycloak.org
    kind: Keycloak
    path: spec.unsupported.podTemplate.spec
    when: spec.unsupported.podTemplate.spec.nodeSelector|spec.unsupported.podTemplate.spec.affinity|spec.unsupported.podTemplate.spec.tolerations
    replicas: spec.instances
    labels: spec.unsupported.podTemplate.metadata.labels
    addedLabels: app=keycloak,app.kubernetes.io/managed-by=keycloak-operator,app.kubernetes.io/instance=$(name),app.kubernetes.io/component=server
    resources: spec.resources
    leave: >-
      its update and import Jobs would get the pod template's nodeSelector without its tolerations; set spec.scheduling
      to {}, and they get both

  # Jobs take the server's scheduling unless they have their own, even an empty one (keycloak/keycloak
  # docs/guides/operator/advanced-configuration.adoc).
  - group: k8s.keycloak.org
    kind: Keycloak
    part: update
    path: spec.update.scheduling
    controller: CronJob
    fields: {affinity: affinity, tolerations: tolerations, topologySpreadConstraints: topologySpreadConstraints}
  - group: k8s.keycloak.org
    kind: Keycloak
    part: import
    path: spec.import.scheduling
    controller: CronJob
    fields: {affinity: affinity, tolerations: tolerations, topologySpreadConstraints: topologySpreadConstraints}
