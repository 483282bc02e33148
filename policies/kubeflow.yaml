# yaml-language-server: $schema=schema/policy.json
#
# Kubeflow training: the training operator's jobs, and Trainer's TrainJobs.
#
# A job loses nothing while it trains, not even its finished workers, which the operator would start
# again. Afterwards its pods stay for their logs as long as it does, and then the whole tree goes.
apiVersion: kube-gc/v1
kind: RetentionPolicy
metadata:
  name: kubeflow
spec:
  collect:
    - name: jobs
      match:
        # Only the top of each tree: a failed TrainJob that loses its JobSet would train again.
        kinds: &training-jobs # a YAML anchor, so that the rules below can repeat this list
          - TFJob.kubeflow.org
          - PyTorchJob.kubeflow.org
          - XGBoostJob.kubeflow.org
          - PaddleJob.kubeflow.org
          - JAXJob.kubeflow.org
          - MPIJob.kubeflow.org
          - TrainJob.trainer.kubeflow.org
      ttlAfterFinished: {succeeded: 7d, failed: 30d}
      deferToOwnTTL: true # a longer runPolicy.ttlSecondsAfterFinished wins
      spareBoundClaims: true
      # Parameter servers run on after their job has ended, and would hold it for ever.
      ignoreGuards: [Active]

    # One that selects a pod which is still running is in use, and waits for that pod.
    - name: services
      match: {kinds: [Service]}
      owners:
        - kinds: *training-jobs
      ttlAfterOwnerFinished: 10m
      spareBoundClaims: true

    # `never` outranks the catch-all in terminated-pods.yaml. Unlike a preserve rule, it lets the
    # pods go with their job, and lets the threshold take them when it must.
    - name: pods
      match: {kinds: [Pod], ownerKinds: *training-jobs}
      ttlAfterFinished: never
      spareBoundClaims: true

    # The same for a TrainJob's pods and an MPIJob's launcher. A Job owns those, so they are linked
    # to the top by the label that holds its name. A TrainJob gives its JobSet its own name.
    - name: pods-under-jobs
      match: {kinds: [Pod], ownerKinds: [Job]}
      owners:
        - {kinds: [TrainJob.trainer.kubeflow.org], nameInLabel: jobset.sigs.k8s.io/jobset-name}
        - {kinds: [MPIJob.kubeflow.org], nameInLabel: training.kubeflow.org/job-name}
      ttlAfterOwnerFinished: never
      spareBoundClaims: true
