<?xml version="1.0" encoding="UTF-8"?>
<quiz identifier="{{ id }}" xmlns="http://canvas.instructure.com/xsd/cccv1p0">
  <title>{{ quiz.title }}</title>
  <description>{{ introduction }}</description>
  <shuffle_answers>false</shuffle_answers>
  <scoring_policy>keep_highest</scoring_policy>
{% if not quiz.shows_results %}
  <hide_results>always</hide_results>
{% endif %}
  <quiz_type>assignment</quiz_type>
  <points_possible>{{ quiz.points }}</points_possible>
  <show_correct_answers>false</show_correct_answers>
  <allowed_attempts>1</allowed_attempts>
  <available>false</available>
</quiz>
