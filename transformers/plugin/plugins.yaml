# How plugins are recognised. Every entry that matches a pod counts. An entry matches if any sign in `when` holds, and no sign in
# `unless`. A sign holds if all its keys do, and a key holds if any of its patterns does. A pattern may start or end with *.
#
#   daemon, hostNetwork  the pod is a DaemonSet's or a static pod; it is on its node's network
#   name                 the name of the workload or the pod
#   label                KEY=VALUE
#   container            a container's name
#   image, repository    the last part of an image's path, which mirrors keep; the whole path
#   command              the file that a container runs
#   flag                 an argument, as --flag or --flag=value
#   hostPath             a path of the node that is not only mounted read-only
#
# `provides` has volumes, provisioner and attacher without their driver, which the code names. `needs` is what the plugin
# waits for beyond the needs of any pod. `makes` is for an operator that makes such a plugin once it runs.

plugins:
- provides: [network]
  when:
  - {daemon: true, hostNetwork: true, hostPath: ["*/cni/net.d", "*/etc/cni", "*/args/cni-network"]}
  - {daemon: true, hostNetwork: true, image: ["*weave-kube*"]} # it mounts all of /etc
  unless: # these chain to another network plugin, or only add to it
  - image: &chained ["*multus*", "*istio*", "*linkerd*", "*kuma-cni*", "*consul*", "*whereabouts*", "*spiderpool*", "*sriov*", "*kube-vip*"]
  - name: *chained
  - repository: ["*istio*/install-cni", "*/linkerd/*"]
  - flag: [--run-router=false] # kube-router as a firewall or a proxy

- provides: [taint:node.cilium.io/agent-not-ready]
  needs: [operator:cilium, cloud]
  when:
  - {daemon: true, container: [cilium-agent]}
  - {daemon: true, command: [cilium-agent]}

- provides: [operator:cilium]
  when:
  - container: [cilium-operator]
  - command: ["cilium-operator*"]
  - repository: ["*cilium/operator*", "*cilium-operator*"]
  unless:
  - image: ["*olm*"]

- needs: [cloud] # for its node's address
  when:
  - {daemon: true, image: ["*kube-router*"]}

- provides: [taint:cni.istio.io/not-ready]
  when:
  - {daemon: true, label: [k8s-app=istio-cni-node]}
  - {daemon: true, name: ["istio-cni-node*"]}

- provides: [cloud]
  when:
  - image: &cloudController ["cloud-controller-manager*", "*-cloud-controller-manager*"]
  - command: *cloudController
  - container: *cloudController
  - name: *cloudController
  - {flag: ["--cloud-provider=*"], repository: ["*cloud-provider*", "*cloud-controller*", "*ccm*"]}
  - image: ["*harvester-cloud-provider"]
  unless:
  - image: ["*kube-vip*", "*autoscaler*", "*csi*", "*cloud-node-manager*"]
  - name: ["*cloud-controller-manager-operator*"]
  - flag: ["--health-probe-bind-address*"] # an operator, whose name ends in controller-manager by custom

- provides: [cloud]
  ownNodeOnly: true
  when:
  - image: &nodeManager ["*cloud-node-manager*"]
  - command: *nodeManager
  - container: *nodeManager

- provides: [dns]
  when:
  - image: ["*coredns", "*kube-dns", "*kube-dns-amd64"]
  - command: [coredns]
  - label: [k8s-app=kube-dns]
  unless: # a cache for one node
  - hostNetwork: true
  - image: ["*node-cache*"]

- provides: [volumes]
  when:
  - image: &registrar ["*driver-registrar*"]
  - container: *registrar
  unless:
  - image: ["*cluster-driver-registrar*"]

- provides: [volumes]
  when:
  - hostPath: ["*/plugins_registry"]
  unless: # device plugins and the drivers of device claims register there too
  - hostPath: ["*/device-plugins", "*/cdi"]
  - image: ["*dra-driver*", "*-dra", "dra-*"]

- provides: [provisioner]
  when:
  - image: &provisioner ["*csi-provisioner*", "*csi-external-provisioner*", "*csi_external-provisioner*", external-provisioner]
  - container: [csi-provisioner]

- provides: [provisioner]
  ownNodeOnly: true
  when:
  - {image: *provisioner, flag: &perNode [--node-deployment, --node-deployment=true]}
  - {container: [csi-provisioner], flag: *perNode}

- provides: [attacher]
  when:
  - image: ["*csi-attacher*", "*csi-external-attacher*", "*csi_external-attacher*", external-attacher]
  - container: [csi-attacher]

- provides: [devices]
  when:
  - hostPath: ["*/device-plugins"]

- makes: network
  when:
  - name: ["tigera-operator*"]
  - repository: ["*tigera/operator"]

- makes: cloud
  when:
  - name: ["*cloud-controller-manager-operator*"]

- makes: volumes
  when:
  - container: [rook-ceph-operator, longhorn-driver-deployer]
  - image: ["*ceph-csi-operator"]

- makes: devices
  when:
  - image: ["*gpu-operator"]

# The images that many CSI drivers share, and that so tell no driver from another.
sidecars: ["*registrar*", "*provisioner*", "*attacher*", "*resizer*", "*snapshotter*", "*livenessprobe*", "*health-monitor*", "*rbac-proxy*",
  "*busybox*", "*alpine*", "*proxyv2*", proxy, pause, "ocp-*"]

# The flags and variables in which a CSI driver is told its name.
driverFlags: [--drivername, --driver-name, --csi-driver-name, --csi-name]
driverVariables: [DRIVER_NAME, CSI_DRIVER_NAME, X_CSI_DRIVER_NAME]
