#!/usr/bin/env bash
# Serve a real MediaWiki on loopback, with Wikipedia's paths and a robots.txt as strict as its own, until stopped.
# Needs: apt-get install --no-install-recommends mediawiki php-cli php-sqlite3
# Usage: serve.sh PAGES PORT [STATE]
# PAGES holds one wikitext file per article, named TITLE.txt. STATE is an empty folder for the database and the log.
set -euo pipefail
pages=$1 port=$2 here=$(cd "$(dirname "$0")" && pwd) mediawiki=/usr/share/mediawiki
state=${3:-$(mktemp -d)}
php $mediawiki/maintenance/install.php -q --dbtype sqlite --dbpath "$state/db" --dbname wiki \
  --confpath "$state" --lang pt --server "http://127.0.0.1:$port" --scriptpath /w \
  --skins Vector --extensions Cite --pass "$(head -c18 /dev/urandom | base64)" Teste Admin
cat >>"$state/LocalSettings.php" <<SETTINGS
\$wgArticlePath = '/wiki/\$1';
\$wgEnableCanonicalServerLink = true;
\$wgPingback = \$wgUseInstantCommons = \$wgEnableEmail = \$wgDBerrorLog = false;
\$wgJobRunRate = 0;
\$wgRightsUrl = 'https://creativecommons.org/licenses/by-sa/4.0/';
\$wgRightsText = 'CC BY-SA 4.0';
\$wgCacheDirectory = '$state/cache';
\$wgDebugLogGroups = [];
SETTINGS
export MW_CONFIG_FILE=$state/LocalSettings.php WIKI_STATE=$state LC_ALL=C.UTF-8
php $mediawiki/maintenance/importTextFiles.php -q "$pages"/*.txt
exec php -S "127.0.0.1:$port" -t $mediawiki "$here/router.php"
