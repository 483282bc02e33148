# What kube-gc must know in order to look at every kind. Each entry of the first three lists is a glob of KIND.GROUP.

# Only a controller writes these, and it writes them again. Nobody marks them, they keep nothing in use, and a cluster
# can have more of them than pods. They are read only if a policy names them, or if one turns out to own something.
needNoLook:
  - Event
  - Event.events.k8s.io
  - "*.metrics.k8s.io"
  - CSIStorageCapacity.storage.k8s.io
  - ResourceSlice.resource.k8s.io
  - IPAddress.networking.k8s.io
  # Network plugins
  - "{CiliumEndpoint,CiliumEndpointSlice,CiliumIdentity}.cilium.io"
  # Scanners' reports: Kyverno and others of the policy working group, Trivy, and Kubescape
  - "*Report.{wgpolicyk8s.io,openreports.io,reports.kyverno.io,aquasecurity.github.io}"
  - "*{Admission,BackgroundScan}Report.kyverno.io"
  - "{SBOM,VulnerabilityManifest,WorkloadConfigurationScan}*.spdx.softwarecomposition.kubescape.io"

# --tolerate-unread covers no kind that holds pod specs. No pod starts from one of these by itself, and a narrow role
# often lacks them. So it does cover them, but only for an object that has an owner.
dormantPodSpecs:
  - PodTemplate
  - ControllerRevision.apps

# Kubernetes' own role `admin` cannot list these, and its holder can do nothing about that. So under -n a refusal is
# taken as if --tolerate-unread had the kind.
beyondANamespaceAdmin:
  - PodTemplate

# Claims that are made as scratch space, and are meant to go with their owner. `spareBoundClaims` lets them, as it does
# the claims of their owner's ephemeral volumes.
scratchClaims:
  # Spark's claims on demand. It also puts its label on claims that the user named, but these names it makes up.
  - kinds: [PersistentVolumeClaim]
    selector: spark-app-selector
    names: ["*-driver-pvc-[0-9]*", "*-exec-[0-9]*-pvc-[0-9]*"]
    ownerKinds: [Pod]

# Each scales what its spec.scaleTargetRef names. KEDA works through a HorizontalPodAutoscaler, but removes that while it is paused.
autoscalers:
  - HorizontalPodAutoscaler
  - ScaledObject.keda.sh
  - WatermarkPodAutoscaler.datadoghq.com
  - CronHorizontalPodAutoscaler.autoscaling.alibabacloud.com
