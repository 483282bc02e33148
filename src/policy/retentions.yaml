# Where an object says how long it wants to stay, for rules with `deferToOwnTTL`. Of all entries that
# apply to an object, the latest time counts. retention/ describes the keys.

# A controller's own TTL, which counts from the finish. The first path that is present is read.
fields:
  - match: {kinds: [Job, JobSet.jobset.x-k8s.io, RayJob.ray.io, Job.batch.volcano.sh]}
    at: spec.ttlSecondsAfterFinished
  - match: {kinds: [SparkApplication.sparkoperator.k8s.io]}
    at: spec.timeToLiveSeconds
  - match: {kinds: [SparkApplication.spark.apache.org]}
    at: spec.applicationTolerations.ttlAfterStopMillis
    inMilliseconds: true
  - match: {kinds: [SparkApplication.spark.apache.org]}
    at: spec.applicationTolerations.resourceRetainDurationMillis
    inMilliseconds: true
  - match:
      kinds:
        - TFJob.kubeflow.org
        - PyTorchJob.kubeflow.org
        - XGBoostJob.kubeflow.org
        - PaddleJob.kubeflow.org
        - JAXJob.kubeflow.org
        - MPIJob.kubeflow.org
    at: spec.runPolicy.ttlSecondsAfterFinished

  # Argo takes the strategy from the Workflow, or else from the template that it was made from.
  - match: {kinds: [Workflow.argoproj.io], selector: workflows.argoproj.io/phase!=Error, outcome: failed}
    at: "{spec,status.storedWorkflowTemplateSpec}.ttlStrategy.{secondsAfterFailure,secondsAfterCompletion}"
  - match: {kinds: [Workflow.argoproj.io], outcome: succeeded}
    at: "{spec,status.storedWorkflowTemplateSpec}.ttlStrategy.{secondsAfterSuccess,secondsAfterCompletion}"
  # To Argo, an Error is no failure.
  - match: {kinds: [Workflow.argoproj.io], where: 'object.?status.?phase.orValue("") == "Error"'}
    at: "{spec,status.storedWorkflowTemplateSpec}.ttlStrategy.secondsAfterCompletion"

# Other cleaners' marks, which `expiryMarks` can heed too, each read as its tool reads it. A duration counts from creation.
marks:
  - {cleaner: janitor, annotation: janitor/ttl, holds: oneUnitDuration, never: forever, zeroIsNever: true}
  - {cleaner: janitor, annotation: janitor/expires, holds: time}
  - cleaner: kyverno
    label: cleanup.kyverno.io/ttl
    holds: [goDurationInAnyCase, time]
    orphansIf: cleanup.kyverno.io/propagation-policy=Orphan
  - cleaner: k8s-ttl-controller
    annotation: k8s-ttl-controller.twin.sh/ttl
    holds: goDuration
    countsFrom: annotation:k8s-ttl-controller.twin.sh/refreshed-at
