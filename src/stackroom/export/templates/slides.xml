{# The parts of a deck that give it its look. Slides name colours and fonts only through the theme. #}
{% macro fill(colour) %}<a:solidFill><a:schemeClr val="{{ colour }}"/></a:solidFill>{% endmacro %}

{% macro frame(left, top, width, height) %}
<a:xfrm><a:off x="{{ emu(left) }}" y="{{ emu(top) }}"/><a:ext cx="{{ emu(width) }}" cy="{{ emu(height) }}"/></a:xfrm>
<a:prstGeom prst="rect"><a:avLst/></a:prstGeom>
{% endmacro %}

{% macro font(size, colour, bold=false, face="mn") %}
<a:defRPr sz="{{ size * 100 }}" b="{{ bold|int }}">
  {{ fill(colour) }}<a:latin typeface="+{{ face }}-lt"/><a:ea typeface="+{{ face }}-ea"/><a:cs typeface="+{{ face }}-cs"/>
</a:defRPr>
{% endmacro %}

{# Without a size, it is set as the master says. #}
{% macro placeholder(id, name, type, idx, area, size=0, colour="tx1", bold=false, anchor="t", align="l") %}
<p:sp>
  <p:nvSpPr>
    <p:cNvPr id="{{ id }}" name="{{ name }}"/><p:cNvSpPr><a:spLocks noGrp="1"/></p:cNvSpPr>
    <p:nvPr><p:ph type="{{ type }}"{% if idx %} idx="{{ idx }}"{% endif %}/></p:nvPr>
  </p:nvSpPr>
  <p:spPr>{{ frame(*area) }}</p:spPr>
  <p:txBody>
    <a:bodyPr wrap="square" lIns="0" tIns="0" rIns="0" bIns="0" anchor="{{ anchor }}"><a:normAutofit/></a:bodyPr>
    <a:lstStyle>
      {% if size %}
      <a:lvl1pPr marL="0" indent="0" algn="{{ align }}"><a:spcAft><a:spcPts val="0"/></a:spcAft><a:buNone/>{{ font(size, colour, bold, "mj" if not idx else "mn") }}</a:lvl1pPr>
      {% endif %}
    </a:lstStyle>
    {% if type == "sldNum" %}
    <a:p><a:fld id="{5D0C1E76-8B24-4A39-B7F1-2C6E90A4D3F8}" type="slidenum"><a:t>‹#›</a:t></a:fld></a:p>
    {% else %}
    <a:p><a:r><a:t>{{ name }}</a:t></a:r></a:p>
    {% endif %}
  </p:txBody>
</p:sp>
{% endmacro %}

{% macro bar(id, colour, left, top, width, height) %}
<p:sp>
  <p:nvSpPr><p:cNvPr id="{{ id }}" name="Rule {{ id }}"/><p:cNvSpPr/><p:nvPr userDrawn="1"/></p:nvSpPr>
  <p:spPr>{{ frame(left, top, width, height) }}{{ fill(colour) }}<a:ln><a:noFill/></a:ln></p:spPr>
</p:sp>
{% endmacro %}

{% macro shapes(name="", background="") %}
<p:cSld{% if name %} name="{{ name }}"{% endif %}>
  {% if background %}<p:bg><p:bgPr>{{ fill(background) }}<a:effectLst/></p:bgPr></p:bg>{% endif %}
  <p:spTree>
    <p:nvGrpSpPr><p:cNvPr id="1" name=""/><p:cNvGrpSpPr/><p:nvPr/></p:nvGrpSpPr><p:grpSpPr/>
    {{ caller() }}
  </p:spTree>
</p:cSld>
{% endmacro %}

{% macro number() %}{{ placeholder(6, "Slide number", "sldNum", index.number, at.NUMBER, 10, "accent2", align="r") }}{% endmacro %}

{% macro line(side, colour, points) %}
<a:{{ side }}><a:ln w="{{ emu(points) }}">{{ fill(colour) }}</a:ln></a:{{ side }}>
{% endmacro %}

<design {{ namespaces|safe }}>
<master>
  {% call shapes(background="bg1") %}
  {{ placeholder(2, "Finding", "title", 0, at.TITLE) }}
  {{ placeholder(3, "Points", "body", index.body, at.BODY) }}
  {{ number() }}
  {{ bar(7, "tx2", 0, 0, at.SLIDE.width, 6) }}
  {{ bar(8, "accent5", at.BODY.left, at.SOURCE.top - 7, at.BODY.width, 0.75) }}
  {% endcall %}
  <p:txStyles>
    <p:titleStyle><a:lvl1pPr algn="l"><a:buNone/>{{ font(26, "tx2", true, "mj") }}</a:lvl1pPr></p:titleStyle>
    <p:bodyStyle>
      {% for level in range(1, 6) %}
      <a:lvl{{ level }}pPr marL="{{ emu(at.INDENT * level) }}" indent="-{{ emu(at.INDENT) }}" algn="l">
        <a:spcAft><a:spcPts val="{{ at.BULLET_GAP * 100 }}"/></a:spcAft>
        <a:buClr><a:schemeClr val="accent1"/></a:buClr><a:buFont typeface="Arial"/><a:buChar char="•"/>
        {{ font(20 if level == 1 else 16, "tx1") }}
      </a:lvl{{ level }}pPr>
      {% endfor %}
    </p:bodyStyle>
    <p:otherStyle><a:lvl1pPr>{{ font(14, "tx1") }}</a:lvl1pPr></p:otherStyle>
  </p:txStyles>
</master>

<layout name="Title"><p:sldLayout type="title" showMasterSp="0" preserve="1">
  {% call shapes("Title", "tx2") %}
  {{ placeholder(2, "Title", "ctrTitle", 0, at.COVER_TITLE, 40, "bg1", true, "b") }}
  {{ placeholder(3, "Subtitle", "subTitle", index.body, at.COVER_SUBTITLE, 16, "bg2") }}
  {{ bar(4, "accent4", at.COVER_TITLE.left, at.COVER_SUBTITLE.top - 22, at.COVER_TITLE.width, 1.5) }}
  {% endcall %}
</p:sldLayout></layout>

{% for name in "Points", "Exhibit", "Statement" %}
<layout name="{{ name }}"><p:sldLayout preserve="1" userDrawn="1">
  {% call shapes(name) %}
  {% if name == "Statement" %}
  {{ placeholder(2, "Finding", "title", 0, at.STATEMENT, 32, "tx2", true, "ctr") }}
  {% else %}
  {{ placeholder(2, "Finding", "title", 0, at.TITLE) }}
  {% endif %}
  {{ placeholder(3, "Section", "body", index.label, at.LABEL, 13, "accent1", true) }}
  {% if name == "Points" %}{{ placeholder(4, "Points", "body", index.body, at.BODY) }}{% endif %}
  {{ placeholder(5, "Source", "body", index.source, at.SOURCE, 10, "accent2") }}
  {{ number() }}
  {% endcall %}
</p:sldLayout></layout>
{% endfor %}

<tables><a:tblStyleLst def="{{ table_style }}">
  <a:tblStyle styleId="{{ table_style }}" styleName="Report table">
    <a:wholeTbl>
      <a:tcTxStyle><a:fontRef idx="minor"/><a:schemeClr val="dk1"/></a:tcTxStyle>
      <a:tcStyle>
        <a:tcBdr>{{ line("top", "accent2", 0.75) }}{{ line("bottom", "accent2", 0.75) }}{{ line("insideH", "accent5", 0.75) }}</a:tcBdr>
        <a:fill><a:noFill/></a:fill>
      </a:tcStyle>
    </a:wholeTbl>
    <a:firstRow>
      <a:tcTxStyle b="on"><a:fontRef idx="minor"/><a:schemeClr val="dk2"/></a:tcTxStyle>
      <a:tcStyle><a:tcBdr/><a:fill>{{ fill("lt2") }}</a:fill></a:tcStyle>
    </a:firstRow>
  </a:tblStyle>
</a:tblStyleLst></tables>

<theme><a:theme name="Stackroom"><a:themeElements>
  <a:clrScheme name="Stackroom">
    {% for name, colour in {
      "dk1": "1D2329", "lt1": "FFFFFF", "dk2": "173B5C", "lt2": "E9F0F7",
      "accent1": "2B6CA8", "accent2": "59636E", "accent3": "7A4B00", "accent4": "E0AC00",
      "accent5": "D5D9DE", "accent6": "2F7D6D", "hlink": "2B6CA8", "folHlink": "59636E",
    }.items() %}
    <a:{{ name }}><a:srgbClr val="{{ colour }}"/></a:{{ name }}>
    {% endfor %}
  </a:clrScheme>
  <a:fontScheme name="Stackroom">
    {% for kind in "majorFont", "minorFont" %}
    <a:{{ kind }}><a:latin typeface="Arial"/><a:ea typeface=""/><a:cs typeface="Arial"/></a:{{ kind }}>
    {% endfor %}
  </a:fontScheme>
  {# The standard asks for three of each. #}
  <a:fmtScheme name="Stackroom">
    <a:fillStyleLst>{{ fill("phClr") * 3 }}</a:fillStyleLst>
    <a:lnStyleLst>{% for points in 0.75, 1.5, 2.25 %}<a:ln w="{{ emu(points) }}">{{ fill("phClr") }}</a:ln>{% endfor %}</a:lnStyleLst>
    <a:effectStyleLst>{% for _ in range(3) %}<a:effectStyle><a:effectLst/></a:effectStyle>{% endfor %}</a:effectStyleLst>
    <a:bgFillStyleLst>{{ fill("phClr") * 3 }}</a:bgFillStyleLst>
  </a:fmtScheme>
</a:themeElements></a:theme></theme>
</design>
