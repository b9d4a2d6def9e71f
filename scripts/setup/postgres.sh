#!/usr/bin/env bash
# Makes sure that PostgreSQL's server programs are there. The tests of the history start their own server.
set -euo pipefail
cd "$(dirname "$0")/../.."
prefix=$PWD/.tools/postgres

# internal/testutil/postgrestest looks in the same places.
for initdb in "$(command -v initdb || true)" /usr/lib/postgresql/*/bin/initdb "$prefix/bin/initdb"; do
  [ ! -x "$initdb" ] || exit 0
done
# Under root the server runs as nobody, who may not be able to read this checkout. So root prefers the system's package.
if [ "$(id -u)" = 0 ] && command -v apt-get >/dev/null; then
  export DEBIAN_FRONTEND=noninteractive
  apt-get update -qq
  # The package would otherwise make a cluster for the whole machine, and start it.
  mkdir -p /etc/postgresql-common/createcluster.d
  echo 'create_main_cluster = false' >/etc/postgresql-common/createcluster.d/no-main-cluster.conf
  apt-get install -y -qq --no-install-recommends postgresql >/dev/null
elif command -v micromamba >/dev/null; then
  micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge postgresql=17
else
  echo "The history's tests need PostgreSQL's initdb on PATH; install it, or micromamba so that this script can." >&2
  exit 1
fi
