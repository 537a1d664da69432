<?php
[, $step, $chosen_theme, $permalinks] = $argv;
$_SERVER['HTTP_HOST'] = 'site.test';
define('WP_INSTALLING', $step == 'install');
define('WP_DEFAULT_THEME', $chosen_theme);
function wp_mail() {}
require 'usr/share/wordpress/wp-load.php';
require ABSPATH . 'wp-admin/includes/upgrade.php';
if ($step == 'install') {
    wp_install('Notes', 'admin', 'admin@site.test', true);
    wp_delete_post(1, true);
    wp_delete_post(2, true);
    update_option('permalink_structure', $permalinks);
    exit;
}
$content = json_decode(file_get_contents('content.json'), true);
foreach ($content['posts'] as $number => $post) {
    $id = wp_insert_post([
        'post_title' => $post['title'],
        'post_name' => $post['slug'],
        'post_content' => $post['markup'],
        'post_date' => $post['day'] . ' 09:00:00',
        'post_status' => 'publish',
        'post_author' => username_exists($post['author'])
            ?: wp_create_user($post['author'], wp_generate_password()),
        'post_category' => [wp_create_category($post['section'])],
        'tags_input' => $post['tags'],
    ]);
    for ($left = [0, 0, 1, 0, 3, 0, 8][$number % 7]; $left; $left--) {
        $other = $content['posts'][($number + $left) % count($content['posts'])];
        wp_insert_comment([
            'comment_post_ID' => $id,
            'comment_author' => "Reader $left",
            'comment_content' => wp_trim_words($other['markup'], 30),
        ]);
    }
}
foreach ($content['pages'] as $title => $text) {
    wp_insert_post(
        ['post_type' => 'page', 'post_title' => $title, 'post_content' => $text, 'post_status' => 'publish']
    );
}
flush_rewrite_rules(false);
