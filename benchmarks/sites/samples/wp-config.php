<?php
define('DB_NAME', 'test');
define('DB_USER', 'root');
define('DB_PASSWORD', '');
define('DB_HOST', 'localhost:' . dirname(__DIR__, 3) . '/socket');
define('WP_HOME', 'http://site.test');
define('WP_SITEURL', 'http://site.test');
define('WP_HTTP_BLOCK_EXTERNAL', true);
define('DISABLE_WP_CRON', true);
$table_prefix = 'wp_';
// WordPress would ask itself, by its public name, whether pretty links work.
$GLOBALS['wp_filter']['pre_http_request'][10][] =
    ['function' => fn() => new WP_Error('offline'), 'accepted_args' => 0];
defined('ABSPATH') || define('ABSPATH', __DIR__ . '/');
require_once ABSPATH . 'wp-settings.php';
