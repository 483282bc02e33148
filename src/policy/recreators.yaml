# The signs of tools that would create a deleted object again, and so run a finished run again.
# They count only on an object with no owner, and the first that fits names the tool.
# recreators.rs describes the keys.
signs:
  - {tool: Argo CD, annotations: argocd.argoproj.io/tracking-id}
  - {tool: Argo CD, labels: argocd.argoproj.io/instance}
  - {tool: Flux, labels: kustomize.toolkit.fluxcd.io/name}
  - {tool: Flux, labels: helm.toolkit.fluxcd.io/name}
  - {tool: Config Sync, annotations: configmanagement.gke.io/managed=enabled}
  - {tool: Karmada, annotations: work.karmada.io/name}
  - {tool: kapp, labels: kapp.k14s.io/app}
  # These leave no mark on a Helm release's record, and install the release again when it is gone.
  - {tool: Flux, kinds: Release.helm.sh, writtenBy: helm-controller}
  - {tool: Terraform, kinds: Release.helm.sh, writtenBy: "terraform-provider-helm*"}
  - {tool: Crossplane, kinds: Release.helm.sh, writtenBy: "crossplane-helm-provider*"}
  - {tool: Fleet, kinds: Release.helm.sh, writtenBy: "fleetagent*"}
  # Terraform leaves no mark, so the name under which it writes is all there is.
  - {tool: Terraform, writtenBy: [HashiCorp, Terraform, "terraform-provider-kube*"]}

  # Before 3.0, Argo CD tracks by this label. Many charts set it too, so Argo CD must also have written.
  - tool: Argo CD
    labels: app.kubernetes.io/instance
    writtenBy: [argocd-controller, argocd-application-controller]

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

  # Last, as it is the weakest: the label alone, where nothing says who wrote the object.
  - {tool: Argo CD, labels: app.kubernetes.io/instance, writersUnknown: true, exceptKinds: Release.helm.sh}

# `unusedFor` never takes what has one of the signs above, or one of these.
alsoManaged:
  - {tool: Helm, labels: app.kubernetes.io/managed-by=Helm}
  - {tool: Helm, labels: "heritage in (Helm, Tiller)"}
  - {tool: Helm, annotations: meta.helm.sh/release-name}
  - {tool: Helm, annotations: helm.sh/hook}
  - {tool: Argo CD, annotations: argocd.argoproj.io/hook}

# A hook carries its tool's signs too. Its absence starts nothing, so the reason given is another.
hookAnnotations: [argocd.argoproj.io/hook, helm.sh/hook]
