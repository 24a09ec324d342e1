- project: Kubeflow
  podSpecs:
  # Each role has a whole pod template (kubeflow/trainer at release-1.9, pkg/controller.v1/common).
  - group: kubeflow.org
    kind: PyTorchJob
    path: spec.pytorchReplicaSpecs.*.template.spec
    addedLabels: training.kubeflow.org/job-name=$(name)
  - group: kubeflow.org
    kind: TFJob
    path: spec.tfReplicaSpecs.*.template.spec
    addedLabels: training.kubeflow.org/job-name=$(name)
  - group: kubeflow.org
    kind: XGBoostJob
    path: spec.xgbReplicaSpecs.*.template.spec
    addedLabels: training.kubeflow.org/job-name=$(name)
  - group: kubeflow.org
    kind: MPIJob
    path: spec.mpiReplicaSpecs.*.template.spec
    addedLabels: training.kubeflow.org/job-name=$(name)
  - group: kubeflow.org
    kind: PaddleJob
    path: spec.paddleReplicaSpecs.*.template.spec
    addedLabels: training.kubeflow.org/job-name=$(name)
  - group: kubeflow.org
    kind: JAXJob
    path: spec.jaxReplicaSpecs.*.template.spec
    addedLabels: training.kubeflow.org/job-name=$(name)

  # The pod has the Notebook's own labels (kubeflow/kubeflow components/notebook-controller, generateStatefulSet).
  - group: kubeflow.org
    kind: Notebook
    path: spec.template.spec
    controller: StatefulSet
    labels: metadata.labels
    addedLabels: statefulset=$(name),notebook-name=$(name)
