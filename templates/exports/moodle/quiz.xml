<?xml version="1.0" encoding="UTF-8"?>
{% macro category_of(title) %}
  <question type="category">
    <category><text>$course$/top/{{ category(quiz.title, title) }}</text></category>
  </question>
{% endmacro %}
<quiz>
{{ category_of("00 Read first") }}
  <question type="description">
    <name><text>Read first</text></name>
    <questiontext format="html"><text>{{ cdata(introduction) }}</text></questiontext>
  </question>
{% for group, entries in groups %}
{{ category_of("%02d %s" | format(loop.index, group.title)) }}
{% for entry in entries %}
  <question type="{{ {"example": "description", "written": "essay"}.get(group.kind, "cloze") }}">
    <name><text>{{ cdata(group.title) }}{% if entries[1:] %}, version {{ "%02d" | format(loop.index) }}{% endif %}</text></name>
    <questiontext format="html">
      <text>{{ cdata(entry.text) }}</text>
{% for name, content in entry.pictures.items() %}
      <file name="{{ name }}" path="/" encoding="base64">{{ content }}</file>
{% endfor %}
    </questiontext>
    <generalfeedback format="html"><text>{{ cdata(entry.solution) }}</text></generalfeedback>
{% if group.kind == "written" %}
{% set question = entry.questions[0] %}
    <defaultgrade>{{ question.points }}</defaultgrade>
    <responseformat>plain</responseformat>
    <responserequired>1</responserequired>
    <responsefieldlines>10</responsefieldlines>
    <attachments>0</attachments>
    <attachmentsrequired>0</attachmentsrequired>
    <graderinfo format="html"><text>{% filter forceescape %}
<p>A point for each:</p>
<ul>{% for line in question.rubric %}<li>{{ line }}</li>{% endfor %}</ul>
<p>{{ question.model_answer }}</p>
{% endfilter %}</text></graderinfo>
    <responsetemplate format="html"><text></text></responsetemplate>
{% endif %}
  </question>
{% endfor %}
{% endfor %}
</quiz>
