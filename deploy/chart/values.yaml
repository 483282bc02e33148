image:
  # The repository that you pushed the image to.
  repository: kube-gc
  # The chart's appVersion if empty.
  tag: ""
  # sha256:…, used instead of the tag.
  digest: ""
  pullPolicy: IfNotPresent
imagePullSecrets: []

schedule: "*/10 * * * *"
# The schedule's time zone, such as Europe/Paris. The controller manager's if empty.
timeZone: ""
suspend: false

policies:
  # Policies compiled into the binary. The chart grants what these need.
  # For some namespaces only, write an entry as {name: spark, include: [...], exclude: [...]}.
  builtin: [default]
  # Your own, each under its name: a spec, or a whole file as text (--set-file).
  # Grant what they need in rbac.extraRules.
  inline: {}
  # Teams' own policies, each in a ConfigMap of yours and with no effect outside its namespaces:
  # {name: ml, configMap: ml-policies, include: ["ml-*"], exclude: [...]}. Grant what they need in rbac.extraRules.
  limited: []

# Plan and report, with no right to delete. Turns off events, notify and the archive.
reportOnly: false
# Work only in the release's namespace, with a Role wherever that is enough.
singleNamespace: false
# Read only the namespaces where something may go now. The same is deleted, and
# the report and the metrics of kept objects leave out the other namespaces.
lean: true
# Globs of KIND.GROUP. A kind of these that cannot be read keeps nothing, at the risk of what it hides.
# With ['*'], the role has no wildcard.
tolerateUnread: []

# A run starts no new delete after this long. Kubernetes ends it two minutes later.
deadlineSeconds: 480
# Deletes and stamps a second.
maxRate: 50
logFormat: text
# More flags for `kube-gc run`, such as --abort-above=20000.
extraArgs: []

# The URL of a Pushgateway.
pushgateway: ""
# One Event for each namespace and rule that deleted something, and one on each object that gets a notice.
events: false

# Tell teams what will go. A rule with `notice` then stamps an object only once the message is delivered.
notify:
  # What messages call this cluster. The UID of kube-system if empty.
  cluster: ""
  # Your Secret with the webhooks' URLs and headers. urlFromEnv names one of its keys, and so does
  # urlFromFile: /etc/kube-gc/webhooks/KEY, where KEY may be {}.
  secret: ""
  # As in a Notifications file: {name, format, urlFromEnv, namespaces, per, fallback, …}.
  targets: []

# Store manifests and logs before each delete. Set url or volume, not both.
archive:
  # s3://BUCKET/PREFIX, gs://… or az://…. Give credentials in envFrom or serviceAccount.annotations.
  url: ""
  # A volume source, such as {persistentVolumeClaim: {claimName: kube-gc-archive}}.
  volume: {}
  # age public keys. With one, the archive is encrypted, and Secrets and Helm releases can come back.
  encryptTo: []

rbac:
  create: true
  # Added to the ClusterRole, or with singleNamespace to the Role. `kube-gc rbac` prints them.
  extraRules: []
  # Added to the ClusterRole, also with singleNamespace.
  extraClusterRules: []
  # With singleNamespace: add a Role in kube-system, without which a pause there does not stop this installation.
  # A namespace's administrator cannot create it.
  pauseRole: false

serviceAccount:
  create: true
  # The release's full name if empty. Required if create is false.
  name: ""
  annotations: {}

startingDeadlineSeconds: 600
successfulJobsHistoryLimit: 1
failedJobsHistoryLimit: 3
ttlSecondsAfterFinished: 86400

# The request covers a run on 150,000 pods; the limit leaves room for an archive's buffers.
resources:
  requests:
    cpu: 100m
    memory: 192Mi
  limits:
    cpu: "1"
    memory: 512Mi

# These two meet the `restricted` Pod Security profile.
podSecurityContext:
  runAsNonRoot: true
  runAsUser: 65532
  runAsGroup: 65532
  fsGroup: 65532
  fsGroupChangePolicy: OnRootMismatch
  seccompProfile:
    type: RuntimeDefault
securityContext:
  allowPrivilegeEscalation: false
  readOnlyRootFilesystem: true
  capabilities:
    drop: [ALL]

fullnameOverride: ""
podAnnotations: {}
podLabels: {}
nodeSelector:
  kubernetes.io/os: linux
tolerations: []
affinity: {}
priorityClassName: ""
env: []
envFrom: []
extraVolumes: []
extraVolumeMounts: []
