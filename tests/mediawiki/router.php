<?php
// Gives PHP's built-in server Wikipedia's paths, and logs each request for the tests to read.
file_put_contents(getenv('WIKI_STATE') . '/requests.log', $_SERVER['REQUEST_URI'] . "\n", FILE_APPEND);
$path = parse_url('http://x' . $_SERVER['REQUEST_URI'], PHP_URL_PATH);
if ($path === '/robots.txt') {
    header('Content-Type: text/plain');
    readfile(__DIR__ . '/robots.txt');
    return;
}
if (preg_match('#^/w/(api|rest|index|load)\.php#', $path, $match)) {
    $entry = $match[1];
} elseif (str_starts_with($path, '/wiki/')) {
    $entry = 'index';
} else {
    http_response_code(404);
    return;
}
$_SERVER['SCRIPT_NAME'] = "/w/$entry.php";
chdir('/usr/share/mediawiki');
require "/usr/share/mediawiki/$entry.php";
