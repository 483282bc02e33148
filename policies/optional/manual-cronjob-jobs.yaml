# yaml-language-server: $schema=../schema/policy.json
#
# Finished Jobs that someone started from a CronJob, and that the CronJob does not prune.
#
# Older versions of kubectl, k9s and Argo CD name the CronJob as such a Job's owner, but not as its
# controller. The history limits then pass the Job over, and so does jobs.yaml, since it has an owner.
#
# Risk: a run that was started by hand, such as a restore, may be the one whose record you want.
#
# With the default set: the times are those of jobs.yaml. terminated-pods.yaml takes the pods of these
# Jobs with or without this policy.
apiVersion: kube-gc/v1
kind: RetentionPolicy
metadata:
  name: manual-cronjob-jobs
spec:
  collect:
    - name: finished
      match:
        kinds: [Job]
        ownerKinds: [CronJob]
        where: >-
          object.metadata.ownerReferences.all(owner, owner.kind == "CronJob" && !owner.?controller.orValue(false))
      ttlAfterFinished: {succeeded: 1d, failed: 7d}
      deferToOwnTTL: true
      spareBoundClaims: true
