# Proves that a backup of data/ can be restored. It needs no model and no key.
# Copy this folder, put your own files in data/, and run: docket run --file runbook.yaml
#
# Each run starts from an empty drill/, and backup.tar.gz is replaced only by an archive that has passed.
task: Back up data/, restore it elsewhere, and compare
workspace: .
outcomes:
  - The backup restores to the same files as data/.
steps:
  - name: Clear the last drill away
    command: mkdir -p drill && chmod -R u+rwX drill && rm -rf drill && mkdir drill
    check: test -d drill && test -z "$(ls -A drill)"

  - name: Back up
    command: tar -czf drill/backup.tar.gz -C data .
    check: gzip -t drill/backup.tar.gz

  - name: Restore elsewhere
    command: mkdir -p drill/restored && tar -xzf drill/backup.tar.gz --no-same-owner -C drill/restored
    # An empty data/, such as a volume that is not mounted, must not replace a good backup.
    check: test -n "$(ls -A drill/restored)"

  # After a crash a command is never repeated and its check decides, so the check compares too.
  - name: Compare
    command: diff -rq --no-dereference data drill/restored
    check: diff -rq --no-dereference data drill/restored
    outcomes: [1]

  - name: Keep the proven backup
    command: cp drill/backup.tar.gz drill/proven && mv drill/proven backup.tar.gz && echo "backup.tar.gz restores to the same files as data/."
    check: cmp drill/backup.tar.gz backup.tar.gz
