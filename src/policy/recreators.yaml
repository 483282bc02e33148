# The signs of tools that would create a deleted object again, and so run a finished run again.
# They count only on an object with no owner, and the first that fits names the tool.
# recreators.rs describes the keys.
signs:
  - tool: Argo CD
    annotations: argocd.argoproj.io/tracking-id
    writesAs: &argo-cd [argocd-controller, argocd-application-controller]
  - {tool: Argo CD, labels: argocd.argoproj.io/instance, writesAs: *argo-cd}
  - {tool: Flux, labels: kustomize.toolkit.fluxcd.io/name, writesAs: kustomize-controller}
  - {tool: Flux, labels: helm.toolkit.fluxcd.io/name, writesAs: helm-controller}
  - {tool: Config Sync, annotations: configmanagement.gke.io/managed=enabled, writesAs: "configsync.gke.io*"}
  - {tool: Karmada, annotations: work.karmada.io/name}
  - {tool: kapp, labels: kapp.k14s.io/app}
  - {tool: Crossplane, writtenBy: ["provider-kubernetes*", crossplane-kubernetes-provider]}
  - {tool: kro, labels: "kro.run/owned, kro.run/owned!=false"}
  - {tool: Sveltos, annotations: projectsveltos.io/hash}
  - {tool: Sveltos, annotations: projectsveltos.io/owner-kind}
  - {tool: OpenChoreo, labels: openchoreo.dev/managed-by}
  - {tool: Pulumi, writtenBy: "pulumi-kubernetes*"}
  - {tool: Pulumi, labels: app.kubernetes.io/managed-by=pulumi, writesAs: "pulumi*"}
  - {tool: Fleet, annotations: objectset.rio.cattle.io/id}
  # These leave no mark on a Helm release's record, and install the release again when it is gone.
  - {tool: Flux, kinds: Release.helm.sh, writtenBy: helm-controller}
  - {tool: Terraform, kinds: Release.helm.sh, writtenBy: "terraform-provider-helm*"}
  - {tool: Crossplane, kinds: Release.helm.sh, writtenBy: ["crossplane-helm-provider*", "provider-helm*"]}
  - {tool: Fleet, kinds: Release.helm.sh, writtenBy: "fleetagent*"}
  # The Helm controller of k3s and RKE2 writes as plain Helm does.
  - {tool: the HelmChart controller, labels: helmcharts.helm.cattle.io/configHash}
  - {tool: the HelmChart controller, annotations: helmcharts.helm.cattle.io/configHash}
  # Terraform leaves no mark, so the name under which it writes is all there is.
  - {tool: Terraform, writtenBy: [HashiCorp, Terraform, "terraform-provider-kube*"]}

  # Before 3.0, Argo CD tracks by this label. Many charts set it too, so Argo CD must also have written.
  - tool: Argo CD
    labels: app.kubernetes.io/instance
    writtenBy: *argo-cd

  # A run in a chart's manifest. A hook is not part of the manifest.
  - tool: Helm
    labels: app.kubernetes.io/managed-by=Helm
    annotations: "!helm.sh/hook"
    onlyRuns: true
    exceptKinds: &tekton [PipelineRun.tekton.dev, TaskRun.tekton.dev]
  # Tekton copies a Pipeline's labels to its runs, so there Helm must also have written.
  - tool: Helm
    labels: app.kubernetes.io/managed-by=Helm
    annotations: "!helm.sh/hook"
    kinds: *tekton
    writtenBy: ["helm*", "terraform-provider-helm*"]

  # A list of tools always lags. Work that a program wrote by server-side apply is declared state, and is likely to be
  # applied again. kubectl applies once, and Helm 4 applies its hooks in this way too.
  - {appliedExceptBy: ["kubectl*"], onlyRuns: true, annotations: "!helm.sh/hook"}

  # Last, as it is the weakest: the label alone, where nothing says who wrote the object.
  - {tool: Argo CD, labels: app.kubernetes.io/instance, writersUnknown: true, exceptKinds: Release.helm.sh}

# Tekton copies a Pipeline's labels and annotations to its runs. There a sign counts only if its tool has written too:
# under a name of its `writesAs`, or if that is not known, under any name but those of Tekton's own programs and clients.
inheritSigns: *tekton
writersOfHeirs: [controller, openshift-pipelines-controller, eventlistenersink, "pipelines-as-code*", tkn, "kubectl*"]

# `unusedFor` never takes what has one of the signs above, or one of these.
alsoManaged:
  - {tool: Helm, labels: app.kubernetes.io/managed-by=Helm}
  - {tool: Helm, labels: "heritage in (Helm, Tiller)"}
  - {tool: Helm, annotations: meta.helm.sh/release-name}
  - {tool: Helm, annotations: helm.sh/hook}
  - {tool: Argo CD, annotations: argocd.argoproj.io/hook}

# The guard Managed: labels by which a program says that an object is its own, so that `unusedFor` leaves it.
claimedBy:
  # kustomize has no use for what it once applied.
  - {label: app.kubernetes.io/managed-by, exceptValues: "kustomize*"}
  # A kustomization's common labels also land on what its generators make, which has a hash at the end of its name.
  - label: app.kubernetes.io/part-of
    exceptNames: &generated "*-[2456789bcdfghkmt][2456789bcdfghkmt][2456789bcdfghkmt][2456789bcdfghkmt][2456789bcdfghkmt][2456789bcdfghkmt][2456789bcdfghkmt][2456789bcdfghkmt][2456789bcdfghkmt][2456789bcdfghkmt]"
  # Knative and Tekton read their settings through the API.
  - label: app.kubernetes.io/name
    labels: app.kubernetes.io/component
    kinds: [ConfigMap, Secret]
    exceptNames: *generated
  # All that is left of a hibernated CloudNativePG cluster is its claims.
  - {label: cnpg.io/cluster}
  # The home of a JupyterHub user, also from before KubeSpawner set managed-by.
  - {label: hub.jupyter.org/username}

# A hook carries its tool's signs too. Its absence starts nothing, so the reason given is another.
hookAnnotations: [argocd.argoproj.io/hook, helm.sh/hook]
