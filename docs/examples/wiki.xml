<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/" version="0.11" xml:lang="en">
  <siteinfo>
    <case>first-letter</case>
    <namespaces>
      <namespace key="0" case="first-letter" />
      <namespace key="6" case="first-letter">File</namespace>
      <namespace key="14" case="first-letter">Category</namespace>
    </namespaces>
  </siteinfo>
  <page>
    <title>Ada Lovelace</title>
    <ns>0</ns>
    <revision>
      <text xml:space="preserve">{{Infobox person|name=Ada Lovelace}}
'''Ada Lovelace''' ({{IPAc-en|eɪ|d|ə}}) was a [[mathematician]] who worked with [[Charles Babbage]].&lt;ref&gt;A note.&lt;/ref&gt;

== Work ==
[[File:Engine.jpg|thumb|A part of the engine]]
Ada Lovelace wrote a program for the [[analytical engine]] that [[Babbage|her friend]] had designed.

[[Category:Mathematicians]]</text>
    </revision>
  </page>
  <page>
    <title>Babbage</title>
    <ns>0</ns>
    <redirect title="Charles Babbage" />
    <revision>
      <text xml:space="preserve">#REDIRECT [[Charles Babbage]]</text>
    </revision>
  </page>
</mediawiki>
