//! Kubernetes' own kinds, so that policies can be checked with no cluster at hand.

pub struct BuiltinKind {
    pub group: &'static str,
    pub name: &'static str,
    /// kubectl's short names, separated by spaces.
    pub short_names: &'static str,
    pub namespaced: bool,
}

const fn namespaced(group: &'static str, name: &'static str, short_names: &'static str) -> BuiltinKind {
    BuiltinKind { group, name, short_names, namespaced: true }
}

const fn global(group: &'static str, name: &'static str, short_names: &'static str) -> BuiltinKind {
    BuiltinKind { group, name, short_names, namespaced: false }
}

const RBAC: &str = "rbac.authorization.k8s.io";
const ADMISSION: &str = "admissionregistration.k8s.io";
const FLOW: &str = "flowcontrol.apiserver.k8s.io";

pub const BUILTIN_KINDS: &[BuiltinKind] = &[
    namespaced("", "Pod", "po"),
    namespaced("", "Service", "svc"),
    namespaced("", "Secret", ""),
    namespaced("", "ConfigMap", "cm"),
    namespaced("", "PersistentVolumeClaim", "pvc"),
    global("", "PersistentVolume", "pv"),
    namespaced("", "ServiceAccount", "sa"),
    global("", "Namespace", "ns"),
    global("", "Node", "no"),
    namespaced("", "Endpoints", "ep"),
    namespaced("", "Event", "ev"),
    namespaced("", "LimitRange", "limits"),
    namespaced("", "PodTemplate", ""),
    namespaced("", "ReplicationController", "rc"),
    namespaced("", "ResourceQuota", "quota"),
    namespaced("batch", "Job", ""),
    namespaced("batch", "CronJob", "cj"),
    namespaced("apps", "Deployment", "deploy"),
    namespaced("apps", "ReplicaSet", "rs"),
    namespaced("apps", "StatefulSet", "sts"),
    namespaced("apps", "DaemonSet", "ds"),
    namespaced("apps", "ControllerRevision", ""),
    namespaced(RBAC, "Role", ""),
    namespaced(RBAC, "RoleBinding", ""),
    global(RBAC, "ClusterRole", ""),
    global(RBAC, "ClusterRoleBinding", ""),
    global(ADMISSION, "MutatingWebhookConfiguration", ""),
    global(ADMISSION, "ValidatingWebhookConfiguration", ""),
    global(ADMISSION, "MutatingAdmissionPolicy", ""),
    global(ADMISSION, "MutatingAdmissionPolicyBinding", ""),
    global(ADMISSION, "ValidatingAdmissionPolicy", ""),
    global(ADMISSION, "ValidatingAdmissionPolicyBinding", ""),
    global("apiextensions.k8s.io", "CustomResourceDefinition", "crd crds"),
    global("apiregistration.k8s.io", "APIService", ""),
    namespaced("autoscaling", "HorizontalPodAutoscaler", "hpa"),
    global("certificates.k8s.io", "CertificateSigningRequest", "csr"),
    namespaced("coordination.k8s.io", "Lease", ""),
    namespaced("discovery.k8s.io", "EndpointSlice", ""),
    namespaced("events.k8s.io", "Event", ""),
    global(FLOW, "FlowSchema", ""),
    global(FLOW, "PriorityLevelConfiguration", ""),
    namespaced("networking.k8s.io", "Ingress", "ing"),
    global("networking.k8s.io", "IngressClass", ""),
    global("networking.k8s.io", "IPAddress", "ip"),
    namespaced("networking.k8s.io", "NetworkPolicy", "netpol"),
    global("networking.k8s.io", "ServiceCIDR", ""),
    global("node.k8s.io", "RuntimeClass", ""),
    namespaced("policy", "PodDisruptionBudget", "pdb"),
    global("resource.k8s.io", "DeviceClass", ""),
    namespaced("resource.k8s.io", "ResourceClaim", ""),
    namespaced("resource.k8s.io", "ResourceClaimTemplate", ""),
    global("resource.k8s.io", "ResourceSlice", ""),
    global("scheduling.k8s.io", "PriorityClass", "pc"),
    global("storage.k8s.io", "CSIDriver", ""),
    global("storage.k8s.io", "CSINode", ""),
    namespaced("storage.k8s.io", "CSIStorageCapacity", ""),
    global("storage.k8s.io", "StorageClass", "sc"),
    global("storage.k8s.io", "VolumeAttachment", ""),
    global("storage.k8s.io", "VolumeAttributesClass", "vac"),
];

pub fn builtin_kind_names() -> impl Iterator<Item = &'static str> {
    BUILTIN_KINDS.iter().map(|kind| kind.name)
}
