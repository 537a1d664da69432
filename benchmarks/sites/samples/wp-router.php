<?php
// As WordPress's rewrite rules: what is no file goes to index.php.
if (is_file($_SERVER['DOCUMENT_ROOT'] . strtok($_SERVER['REQUEST_URI'], '?'))) {
    return false;
}
require $_SERVER['DOCUMENT_ROOT'] . '/index.php';
