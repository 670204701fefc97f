<?xml version="1.0" encoding="UTF-8"?>
{% set types = {"number": "numerical_question", "choice": "multiple_choice_question", "written": "essay_question", "example": "text_only_question"} %}
{% macro field(label, entry) %}
<qtimetadatafield><fieldlabel>{{ label }}</fieldlabel><fieldentry>{{ entry }}</fieldentry></qtimetadatafield>
{%- endmacro %}
{% macro item(ident, group, entry) %}
<item ident="{{ ident }}" title="{{ group.title }}">
  <itemmetadata>
    <qtimetadata>
      {{ field("question_type", types[group.kind]) }}
      {{ field("points_possible", group.points) }}
    </qtimetadata>
  </itemmetadata>
  <presentation>
    <material><mattext texttype="text/html">&lt;div&gt;{{ entry.text }}&lt;/div&gt;</mattext></material>
{% if group.kind == "choice" %}
    <response_lid ident="response1" rcardinality="Single">
      <render_choice>
{% for choice in entry.question.choices %}
        <response_label ident="{{ ident }}_{{ choice.letter }}">
          <material><mattext texttype="text/html">{{ choice.text | escape | forceescape }}</mattext></material>
        </response_label>
{% endfor %}
      </render_choice>
    </response_lid>
{% elif entry.question %}
    <response_str ident="response1" rcardinality="Single">
      <render_fib{% if group.kind == "number" %} fibtype="Decimal"{% endif %}><response_label ident="answer1"/></render_fib>
    </response_str>
{% endif %}
  </presentation>
{% if entry.question %}
  <resprocessing>
    <outcomes><decvar maxvalue="100" minvalue="0" varname="SCORE" vartype="Decimal"/></outcomes>
{# Canvas gives full marks for every number that is listed, so the mistakes are in the comment. #}
{% for value, margin in entry.right %}
    <respcondition continue="No">
      <conditionvar>
        <or>
          <varequal respident="response1">{{ decimal(value) }}</varequal>
          <and>
            <vargte respident="response1">{{ decimal(value - margin) }}</vargte>
            <varlte respident="response1">{{ decimal(value + margin) }}</varlte>
          </and>
        </or>
      </conditionvar>
      <setvar action="Set" varname="SCORE">100</setvar>
    </respcondition>
{% endfor %}
{% if group.kind == "choice" %}
    <respcondition continue="No">
      <conditionvar><varequal respident="response1">{{ ident }}_{{ entry.question.answer }}</varequal></conditionvar>
      <setvar action="Set" varname="SCORE">100</setvar>
    </respcondition>
{% elif group.kind == "written" %}
    <respcondition continue="No"><conditionvar><other/></conditionvar></respcondition>
{% endif %}
{% if entry.solution %}
    <respcondition continue="Yes">
      <conditionvar><other/></conditionvar>
      <displayfeedback feedbacktype="Response" linkrefid="general_incorrect_fb"/>
    </respcondition>
{% endif %}
  </resprocessing>
{% if entry.solution %}
  <itemfeedback ident="general_incorrect_fb">
    <flow_mat><material><mattext texttype="text/html">{{ entry.solution }}</mattext></material></flow_mat>
  </itemfeedback>
{% endif %}
{% endif %}
</item>
{% endmacro %}
<questestinterop xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2">
<assessment ident="{{ id }}" title="{{ quiz.title }}">
<qtimetadata>{{ field("cc_maxattempts", 1) }}</qtimetadata>
<section ident="root_section">
{% for group, entries in groups %}
{% set ident = "%s_%d" | format(id, loop.index) %}
{% if group.kind == "example" %}
{{ item(ident, group, entries[0]) }}
{% else %}
<section ident="{{ ident }}" title="{{ group.title }}">
<selection_ordering>
  <selection>
    <selection_number>1</selection_number>
    <selection_extension><points_per_item>{{ group.points }}</points_per_item></selection_extension>
  </selection>
</selection_ordering>
{% for entry in entries %}
{{ item("%s_%d" | format(ident, loop.index), group, entry) }}
{% endfor %}
</section>
{% endif %}
{% endfor %}
</section>
</assessment>
</questestinterop>
