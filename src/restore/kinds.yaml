# What restoring must know of Kubernetes' own kinds.

# Created in this order, before all else: a pod needs its account, its limits and its network rules at its start.
first:
  - Namespace
  - PriorityClass.scheduling.k8s.io
  - StorageClass.storage.k8s.io
  - PersistentVolume
  - LimitRange
  - NetworkPolicy.networking.k8s.io
  - ServiceAccount
  - ConfigMap
  - Secret
  - PersistentVolumeClaim
  - ClusterRole.rbac.authorization.k8s.io
  - Role.rbac.authorization.k8s.io
  - ClusterRoleBinding.rbac.authorization.k8s.io
  - RoleBinding.rbac.authorization.k8s.io
  - Service

# Created after all else. A new quota refuses everything until its controller has counted, and a webhook refuses
# everything until its server is up.
last:
  - ResourceQuota
  - MutatingWebhookConfiguration.admissionregistration.k8s.io
  - ValidatingWebhookConfiguration.admissionregistration.k8s.io

# They tell of the past.
history: [Event, Event.events.k8s.io]

# Kubernetes puts these into every namespace.
inEveryNamespace: [ConfigMap/kube-root-ca.crt, ServiceAccount/default]

# Where one has a controller among its owners, that controller made it.
madeByTheirController:
  - Pod
  - Job.batch
  - ReplicaSet.apps
  - ControllerRevision.apps
  - EndpointSlice.discovery.k8s.io
  - Lease.coordination.k8s.io
  - ResourceClaim.resource.k8s.io

# An operator notes in annotations with these prefixes what it has done, and would ignore a new object that has them.
progressAnnotations: [kopf.zalando.org/]

# Set by the server or by one of Kubernetes' controllers, as JSON pointers.
setByTheCluster:
  Namespace: [/spec/finalizers, /metadata/labels/kubernetes.io~1metadata.name]
  Deployment.apps: [/metadata/annotations/deployment.kubernetes.io~1revision]
  DaemonSet.apps: [/metadata/annotations/deprecated.daemonset.template.generation]
  Job.batch: [/metadata/annotations/batch.kubernetes.io~1job-tracking]
  # The server refuses a new pod that has ephemeral containers, and works out the other two from its classes.
  Pod: [/spec/ephemeralContainers, /spec/priority, /spec/overhead]
  # Without these the volume can be bound by a new claim of the old name, and by no other.
  PersistentVolume:
    - /spec/claimRef/uid
    - /spec/claimRef/resourceVersion
    - /metadata/annotations/pv.kubernetes.io~1bound-by-controller
  # With the first of these, the binder would call the new claim lost.
  PersistentVolumeClaim:
    - /metadata/annotations/pv.kubernetes.io~1bind-completed
    - /metadata/annotations/pv.kubernetes.io~1bound-by-controller
    - /metadata/annotations/volume.kubernetes.io~1selected-node
  Secret: [/metadata/annotations/kubernetes.io~1service-account.uid]
