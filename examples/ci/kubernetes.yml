# One scan over eight pods. The image holds neuroflake and a shell, and the volume holds the checkout.
# When the job is complete, run in the same folder: neuroflake merge .neuroflake/shards/*.json
apiVersion: batch/v1
kind: Job
metadata:
  name: neuroflake-scan
spec:
  completionMode: Indexed
  completions: 8
  parallelism: 8
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: scan
          image: registry.example.com/neuroflake
          workingDir: /checkout
          command:
            - sh
            - -c
            # Kubernetes counts from 0, and shards from 1.
            - i=$((JOB_COMPLETION_INDEX + 1)); neuroflake scan --shard "$i/8" -o ".neuroflake/shards/$i.json"
          volumeMounts:
            - name: checkout
              mountPath: /checkout
      volumes:
        - name: checkout
          persistentVolumeClaim:
            claimName: checkout
