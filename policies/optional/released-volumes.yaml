# yaml-language-server: $schema=../schema/policy.json
#
# PersistentVolumes whose claim was deleted 14 days ago or more.
#
# Risk: the volume is the cluster's only record of which disk holds the data. With the reclaim
# policy Retain, deleting it frees nothing: the disk stays, and so does its bill. The report names
# each such disk, so that you can delete it at your provider. Run with --archive to keep the manifests.
#
# With the default set: nothing changes. A volume stays while it is attached to a node, or while a
# claim names it.
apiVersion: kube-gc/v1
kind: RetentionPolicy
metadata:
  name: released-volumes
spec:
  collect:
    - name: released
      match:
        kinds: [PersistentVolume]
        where: object.?status.?phase.orValue("") == "Released"
      unusedFor: 14d
      notice: 7d
      spareBoundClaims: true
