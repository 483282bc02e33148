# What "finished" means for the kinds that kube-gc knows, in the form that a policy uses under
# `spec.lifecycles`. A policy's own entry for a kind replaces the one here. Pods and Jobs are coded.
lifecycles:
  # Kubeflow's Spark operator. SUCCEEDING and FAILING already have a terminationTime, but the
  # operator may still run the application again, as it may from SUBMISSION_FAILED and PENDING_RERUN.
  - kind: SparkApplication.sparkoperator.k8s.io
    succeeded:
      where: object.status.applicationState.state == "COMPLETED"
    failed:
      where: object.status.applicationState.state == "FAILED"
      # After a failed submission, version 1 of the operator records only this. For a success it is the start.
      finishedAt: status.lastSubmissionAttemptTime
    finishedAt: status.terminationTime

  # Apache's Spark operator. Succeeded and Failed can lead to a restart; only the two states below
  # are final, and they do not say how it ended. The last state before them does. The history is a
  # map whose keys are numbers written as text, so "10" must be compared with "9" as a number.
  - kind: SparkApplication.spark.apache.org
    succeeded:
      where: >-
        object.status.currentState.currentStateSummary in ["ResourceReleased", "TerminatedWithoutReleaseResources"]
        && object.status.stateTransitionHistory.exists(step,
          object.status.stateTransitionHistory[step].currentStateSummary == "Succeeded"
          && object.status.stateTransitionHistory.all(other,
            int(other) <= int(step)
            || object.status.stateTransitionHistory[other].currentStateSummary in ["ResourceReleased", "TerminatedWithoutReleaseResources"]))
    failed:
      where: >-
        object.status.currentState.currentStateSummary in ["ResourceReleased", "TerminatedWithoutReleaseResources"]
        && !(has(object.status.stateTransitionHistory) && object.status.stateTransitionHistory.exists(step,
          object.status.stateTransitionHistory[step].currentStateSummary == "Succeeded"
          && object.status.stateTransitionHistory.all(other,
            int(other) <= int(step)
            || object.status.stateTransitionHistory[other].currentStateSummary in ["ResourceReleased", "TerminatedWithoutReleaseResources"])))
    finishedAt: status.currentState.lastTransitionTime

  # Kubeflow's training operator. Old conditions stay in the list, so only these two count, and
  # only while their status is True. Restarting is not a failure.
  - kind: TFJob.kubeflow.org
    succeeded: {condition: Succeeded}
    failed: {condition: Failed}
    finishedAt: status.completionTime
  - kind: PyTorchJob.kubeflow.org
    succeeded: {condition: Succeeded}
    failed: {condition: Failed}
    finishedAt: status.completionTime
  - kind: XGBoostJob.kubeflow.org
    succeeded: {condition: Succeeded}
    failed: {condition: Failed}
    finishedAt: status.completionTime
  - kind: PaddleJob.kubeflow.org
    succeeded: {condition: Succeeded}
    failed: {condition: Failed}
    finishedAt: status.completionTime
  - kind: JAXJob.kubeflow.org
    succeeded: {condition: Succeeded}
    failed: {condition: Failed}
    finishedAt: status.completionTime
  # The training operator (v1) stops at Failed. mpi-operator (v2beta1) also sets Failed when one
  # worker is evicted, and goes on until it sets completionTime.
  - kind: MPIJob.kubeflow.org
    succeeded: {condition: Succeeded}
    failed:
      condition: Failed
      where: object.apiVersion == "kubeflow.org/v1" || has(object.status.completionTime)
    finishedAt: status.completionTime

  # Kubeflow Trainer: a TrainJob owns a JobSet, which owns Jobs.
  - kind: TrainJob.trainer.kubeflow.org
    succeeded: {condition: Complete}
    failed: {condition: Failed}
  - kind: JobSet.jobset.x-k8s.io
    succeeded: {condition: Completed}
    failed: {condition: Failed}

  # Argo sets the phase first. It is done with a Workflow only once it has labelled it completed
  # and, if it archives, has written it to its database.
  - kind: Workflow.argoproj.io
    succeeded:
      where: >-
        object.status.phase == "Succeeded"
        && object.metadata.labels["workflows.argoproj.io/completed"] == "true"
        && !("workflows.argoproj.io/workflow-archiving-status" in object.metadata.labels
          && object.metadata.labels["workflows.argoproj.io/workflow-archiving-status"] == "Pending")
    failed:
      where: >-
        object.status.phase in ["Failed", "Error"]
        && object.metadata.labels["workflows.argoproj.io/completed"] == "true"
        && !("workflows.argoproj.io/workflow-archiving-status" in object.metadata.labels
          && object.metadata.labels["workflows.argoproj.io/workflow-archiving-status"] == "Pending")
    finishedAt: status.finishedAt

  # Tekton has one condition for both outcomes. Unknown is unfinished, whatever its reason says.
  - kind: PipelineRun.tekton.dev
    succeeded: {condition: Succeeded}
    failed: {condition: Succeeded, status: "False"}
    finishedAt: status.completionTime
  - kind: TaskRun.tekton.dev
    succeeded: {condition: Succeeded}
    failed: {condition: Succeeded, status: "False"}
    finishedAt: status.completionTime

  # These never finish, and have no further use for what has finished under them.
  - {kind: ReplicaSet, standing: true}
  - {kind: ReplicationController, standing: true}
  - {kind: Deployment, standing: true}
  - {kind: StatefulSet, standing: true}
  - {kind: DaemonSet, standing: true}
  - {kind: CronJob, standing: true}
  - {kind: Node, standing: true}
  - {kind: CronWorkflow.argoproj.io, standing: true}
  - {kind: ScheduledSparkApplication.sparkoperator.k8s.io, standing: true}
