<?xml version="1.0" encoding="UTF-8"?>
<corpus lang="english">
  <lexelt item="letter.n">
    <instance id="1"><context>A <head>letter</head> came in the post.</context></instance>
    <instance id="2"><context>Spell it with a capital <head>letter</head>.</context></instance>
  </lexelt>
  <lexelt item="win.v">
    <instance id="3"><context>Our side <head>won</head> the cup.</context></instance>
  </lexelt>
  <lexelt item="quick.a">
    <instance id="4"><context>We had a <head>quick</head> lunch.</context></instance>
  </lexelt>
</corpus>
