# What the policies made of a few objects when this folder was written. Add your own objects, and say what must happen to them.
apiVersion: kube-gc/v1
kind: PolicyTest
metadata: {name: old-work-goes-and-the-rest-stays}
spec:
  policies: [..]
  objects: [objects]
  at: @TIME@
  expect:
@EXPECTED@
