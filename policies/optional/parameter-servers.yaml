# yaml-language-server: $schema=../schema/policy.json
#
# Stops a TFJob's parameter servers, and frees their GPUs, ten minutes after the job has ended.
# The default set leaves them running until the job itself goes.
#
# Risk: this deletes running pods, with their logs and any state that was not checkpointed.
#
# With the default set: a parameter server that has already exited stays with its job. Both this rule
# and kubeflow/pods apply to it then, at one priority, so the later time decides, and that is never.
apiVersion: kube-gc/v1
kind: RetentionPolicy
metadata:
  name: parameter-servers
spec:
  collect:
    - name: after-the-job
      match: {kinds: [Pod], selector: training.kubeflow.org/replica-type=ps}
      owners:
        - {kinds: [TFJob.kubeflow.org]}
      ttlAfterOwnerFinished: 10m
      # notice: 1h # uncomment in your copy to warn first; it then needs the permission to patch
      ignoreGuards: [Active]
      spareBoundClaims: true
