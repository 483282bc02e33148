image: your-app:1.0.0

kubeGC:
  # The repository that you pushed the image to, and its tag.
  image: kube-gc:0.2.0
  imagePullSecrets: []
