# What keeps an object in use. A policy adds its own entries under `spec.references`, with the keys
# from, to and at. The other keys are only for this file: references/document.rs describes them.
#
# Left out on purpose:
# - A volume's claimRef. It would keep every bound claim for ever.
# - Events, Endpoints, EndpointSlices and IPAddresses, which describe an object and do not need it.
# - A Node's spec.configSource, which kubelets have ignored since 1.24.

# Where a kind holds a pod's spec. Each gets every entry of inEveryPodSpec.
podSpecs:
  - {from: Pod, at: spec, firm: true}
  - {from: Job, at: spec.template.spec, firm: true}
  - {from: CronJob, at: spec.jobTemplate.spec.template.spec, firm: true}
  - {from: Deployment, at: spec.template.spec, firm: true}
  - {from: StatefulSet, at: spec.template.spec, firm: true}
  - {from: DaemonSet, at: spec.template.spec, firm: true}
  - {from: ReplicationController, at: spec.template.spec, firm: true}
  # A rollback starts pods from an old ReplicaSet or revision, so those count with no replicas too.
  - {from: ReplicaSet, at: spec.template.spec, firm: true}
  - {from: ControllerRevision, at: data.spec.template.spec}
  - {from: PodTemplate, at: template.spec}

inEveryPodSpec:
  - to: Secret
    at:
      - imagePullSecrets[]
      - "{containers,initContainers,ephemeralContainers}[].env[].valueFrom.secretKeyRef"
      - "{containers,initContainers,ephemeralContainers}[].envFrom[].secretRef"
      - volumes[].{secret,azureFile}.secretName
      - volumes[].projected.sources[].secret.name
      - volumes[].csi.nodePublishSecretRef
      # Drivers' own settings. Azure's take the key in either case.
      - volumes[].{csi.volumeAttributes,flexVolume.options}.{secretName,secretname}
      - volumes[].{cephfs,cinder,flexVolume,iscsi,rbd,scaleIO,storageos}.secretRef
  - to: ConfigMap
    at:
      - "{containers,initContainers,ephemeralContainers}[].env[].valueFrom.configMapKeyRef"
      - "{containers,initContainers,ephemeralContainers}[].envFrom[].configMapRef"
      - volumes[].configMap.name
      - volumes[].projected.sources[].configMap.name
  - to: PersistentVolumeClaim
    at:
      - volumes[].{persistentVolumeClaim,csi.volumeAttributes,flexVolume.options}.claimName
      - volumes[].ephemeral.volumeClaimTemplate.spec.{dataSource,dataSourceRef}
  - to: PersistentVolume
    at: volumes[].ephemeral.volumeClaimTemplate.spec.volumeName
  # A pod that is shutting down already has its token.
  - to: ServiceAccount
    at: "{serviceAccountName,serviceAccount}"
    while: notShuttingDown
  - {to: ResourceClaim, at: "resourceClaims[].resourceClaimName"}
  - {to: ResourceClaimTemplate, at: "resourceClaims[].resourceClaimTemplateName"}
  - to: Service
    at: [subdomain, "volumes[].glusterfs.endpoints"]
  # Charts give each pod a container that waits for a migration Job, by name or by label, with kubectl,
  # k8s-wait-for or kubernetes-entrypoint. If the Job is gone, no new pod ever starts.
  - to: Job
    at: ["initContainers[].{command,args}[]", "initContainers[].env[].value"]
    as: words
    onlyWhereFirm: true
  - {to: Job, at: "initContainers[]", as: [words, selectorsInAContainer], ifItSays: [job], onlyWhereFirm: true}
  # A main container's words are about all sorts of things, so it must also show a tool that can wait.
  - to: Job
    at: containers[]
    as: [words, selectorsInAContainer]
    ifItSays:
      - kubectl wait job
      - kubectl get job
      - condition=complete job
      - k8s-wait-for job
      - wait_for.sh job
      - dependency_jobs
      - apis/batch/v1
    onlyWhereFirm: true

references:
  # Kubernetes does not release a claim while any scheduled pod names it, finished or not.
  - from: Pod
    to: PersistentVolumeClaim
    at: spec.volumes[].persistentVolumeClaim.claimName
    while: scheduled
    firm: true
  - {from: Pod, to: PersistentVolumeClaim, at: "spec.volumes[]", as: ephemeralVolume, while: unfinished, firm: true}

  - from: StatefulSet
    to: PersistentVolumeClaim
    at: spec.volumeClaimTemplates[].metadata.name
    as: claimTemplate
    firm: true
  - from: StatefulSet
    to: PersistentVolumeClaim
    at: spec.volumeClaimTemplates[].spec.{dataSource,dataSourceRef}
    firm: true
  - {from: StatefulSet, to: PersistentVolume, at: "spec.volumeClaimTemplates[].spec.volumeName", firm: true}
  - {from: StatefulSet, to: Service, at: spec.serviceName, firm: true}
  # The pods below a partition are made from the current revision, however old that is.
  - {from: StatefulSet, to: ControllerRevision, at: "status.{currentRevision,updateRevision}", firm: true}
  - {from: HorizontalPodAutoscaler, to: Service, at: "spec.metrics[].object.describedObject"}

  # Identity
  - {from: ServiceAccount, to: Secret, at: "{secrets,imagePullSecrets}[]"}
  # A token is used from outside the cluster for as long as its account exists, and Kubernetes
  # deletes it when the account goes. So each needs the other.
  - from: Secret
    to: ServiceAccount
    at: metadata.annotations["kubernetes.io/service-account.name"]
    bothWays: true
  - {from: RoleBinding, to: ServiceAccount, at: "subjects[]", as: subject, crossesNamespaces: true}
  - {from: ClusterRoleBinding, to: ServiceAccount, at: "subjects[]", as: subject}
  # A role that names an object is the only sign that some program reads it through the API.
  - {from: [Role, ClusterRole], to: [ConfigMap, Secret], at: "rules[].resourceNames[]", onlyForUnused: true}
  - {from: FlowSchema, to: ServiceAccount, at: "spec.rules[].subjects[].serviceAccount"}

  # Storage
  - {from: PersistentVolumeClaim, to: PersistentVolumeClaim, at: "spec.{dataSource,dataSourceRef}"}
  - {from: PersistentVolumeClaim, to: PersistentVolume, at: spec.volumeName}
  - {from: VolumeAttachment, to: PersistentVolume, at: spec.source.persistentVolumeName}
  - from: PersistentVolume
    to: Secret
    at:
      - spec.csi.{controllerExpand,controllerPublish,nodeExpand,nodePublish,nodeStage}SecretRef
      - spec.{cephfs,cinder,flexVolume,iscsi,rbd,scaleIO,storageos}.secretRef
  - from: PersistentVolume
    to: Secret
    at: spec.{azureFile,csi.volumeAttributes,flexVolume.options}
    keys: {secretName: secretNamespace, secretname: secretnamespace}
  - from: PersistentVolume
    to: Secret
    at: metadata.annotations
    keys:
      volume.kubernetes.io/provisioner-deletion-secret-name: volume.kubernetes.io/provisioner-deletion-secret-namespace
  - {from: PersistentVolume, to: Service, at: spec.glusterfs, keys: {endpoints: endpointsNamespace}}
  - from: VolumeAttachment
    to: Secret
    at: spec.source.inlineVolumeSpec.csi.{controllerExpand,controllerPublish,nodeExpand,nodePublish,nodeStage}SecretRef
  # A namespace such as ${pvc.namespace} stands for any. A name with such a variable matches no
  # Secret here, but each volume that is made from the class records the name that it led to.
  - from: StorageClass
    to: Secret
    at: parameters
    keys:
      csi.storage.k8s.io/secret-name: csi.storage.k8s.io/secret-namespace
      csi.storage.k8s.io/provisioner-secret-name: csi.storage.k8s.io/provisioner-secret-namespace
      csi.storage.k8s.io/controller-publish-secret-name: csi.storage.k8s.io/controller-publish-secret-namespace
      csi.storage.k8s.io/controller-expand-secret-name: csi.storage.k8s.io/controller-expand-secret-namespace
      csi.storage.k8s.io/controller-modify-secret-name: csi.storage.k8s.io/controller-modify-secret-namespace
      csi.storage.k8s.io/node-stage-secret-name: csi.storage.k8s.io/node-stage-secret-namespace
      csi.storage.k8s.io/node-publish-secret-name: csi.storage.k8s.io/node-publish-secret-namespace
      csi.storage.k8s.io/node-expand-secret-name: csi.storage.k8s.io/node-expand-secret-namespace
      csiProvisionerSecretName: csiProvisionerSecretNamespace
      csiControllerPublishSecretName: csiControllerPublishSecretNamespace
      csiNodeStageSecretName: csiNodeStageSecretNamespace
      csiNodePublishSecretName: csiNodePublishSecretNamespace
      adminSecretName: adminSecretNamespace
      userSecretName: userSecretNamespace
      secretName: secretNamespace
      secretRef: secretNamespace

  # Ingress
  - {from: Ingress, to: Secret, at: "spec.tls[].secretName"}
  - {from: Ingress, to: Service, at: "spec.{defaultBackend,rules[].http.paths[].backend}.service"}
  # Ingress controllers read these annotations, which hold NAME or NAMESPACE/NAME. kustomize writes its hashed names there.
  - from: Ingress
    to: Secret
    at: &ingress-secrets
      - metadata.annotations["{nginx.ingress,ingress}.kubernetes.io/{auth-secret,auth-tls-secret,proxy-ssl-secret}"]
  - {from: Ingress, to: Secret, at: *ingress-secrets, crossesNamespaces: true, onlyForUnused: true}
  - from: Ingress
    to: ConfigMap
    at: metadata.annotations["nginx.ingress.kubernetes.io/{fastcgi-params-configmap,auth-proxy-set-headers,custom-headers}"]
    crossesNamespaces: true
    onlyForUnused: true
  - {from: IngressClass, to: [ConfigMap, Secret], at: spec.parameters}

  # Gateway API
  - from: [Gateway.gateway.networking.k8s.io, ListenerSet.gateway.networking.k8s.io]
    to: [Secret, ConfigMap]
    at:
      - spec.listeners[].tls.certificateRefs[]
      - spec.listeners[].tls.frontendValidation.caCertificateRefs[]
      - spec.tls.frontend.{default,perPort[].tls}.validation.caCertificateRefs[]
      - spec.{tls.backend,backendTLS}.clientCertificateRef
      - spec.infrastructure.parametersRef
    crossesNamespaces: true
  - {from: GatewayClass.gateway.networking.k8s.io, to: [Secret, ConfigMap], at: spec.parametersRef, crossesNamespaces: true}
  - from:
      - HTTPRoute.gateway.networking.k8s.io
      - GRPCRoute.gateway.networking.k8s.io
      - TLSRoute.gateway.networking.k8s.io
      - TCPRoute.gateway.networking.k8s.io
      - UDPRoute.gateway.networking.k8s.io
    to: Service
    at:
      - spec.parentRefs[] # in a mesh, a route's parent is a Service
      - spec.rules[].backendRefs[]
      - spec.rules[].{filters,backendRefs[].filters}[].{requestMirror,externalAuth}.backendRef
    crossesNamespaces: true
  - {from: BackendTLSPolicy.gateway.networking.k8s.io, to: [Secret, ConfigMap], at: "spec.validation.caCertificateRefs[]"}

  # Istio looks these up in the namespace of the pods that use them, which the object does not name.
  - from: Gateway.networking.istio.io
    to: Secret
    at: spec.servers[].tls.{credentialName,credentialNames[],caCertCredentialName}
    as: nameInAnyNamespace
    crossesNamespaces: true
  - from: DestinationRule.networking.istio.io
    to: Secret
    at: spec.{trafficPolicy,subsets[].trafficPolicy}.{tls,portLevelSettings[].tls}.credentialName
    as: nameInAnyNamespace
    crossesNamespaces: true

  # What the API server itself calls or reads
  - from: [MutatingWebhookConfiguration, ValidatingWebhookConfiguration]
    to: Service
    at: webhooks[].clientConfig.service
  - {from: APIService, to: Service, at: spec.service}
  - {from: CustomResourceDefinition, to: Service, at: spec.conversion.webhook.clientConfig.service}
  - from: [MutatingAdmissionPolicyBinding, ValidatingAdmissionPolicyBinding]
    to: [ConfigMap, Secret]
    at: spec.paramRef
  - from: [MutatingAdmissionPolicyBinding, ValidatingAdmissionPolicyBinding]
    to: [ConfigMap, Secret]
    at: spec.paramRef
    as: selector

# In use with no referrer to show for it. These do not hold the Namespace that they are in.
alwaysInUse:
  - match: {kinds: [ConfigMap], names: [kube-root-ca.crt, openshift-service-ca.crt]}
    because: every namespace gets it, and it would come back
  - match: {kinds: [ServiceAccount], names: [default]}
    because: every namespace gets it, and it would come back
  - match: {kinds: [Service], names: [kubernetes], selector: "component=apiserver,provider=kubernetes"}
    because: pods reach the API server through it
  # Even beside a claim that is going: a volume that is deleted ahead of its claim can leak its disk.
  - match:
      kinds: [PersistentVolume]
      where: >-
        object.?status.?phase.orValue("") == "Bound"
        || (object.?spec.?claimRef.hasValue() && !(object.?status.?phase.orValue("") in ["Released", "Failed"]))
    because: it is bound to a claim, or reserved for one
  - match: {kinds: [ConfigMap, Secret], selector: grafana_dashboard}
    because: Grafana's sidecar finds it by the label grafana_dashboard
    foundByLabel: true
  - match: {kinds: [ConfigMap, Secret], selector: grafana_datasource}
    because: Grafana's sidecar finds it by the label grafana_datasource
    foundByLabel: true
  - match: {kinds: [Secret], selector: argocd.argoproj.io/secret-type}
    because: Argo CD finds it by the label argocd.argoproj.io/secret-type
    foundByLabel: true
