"use strict";(self.rspackChunkpellucid_jupyterlab=self.rspackChunkpellucid_jupyterlab||[]).push([[2],{29(e,r,o){var i=o(27),l=o.n(i),t=o(28),a=(o.n(t))()(l());a.push([e.id,`.pellucid-diagram {
  position: relative;
}

.pellucid-window {
  overflow: hidden;
  user-select: none;
}

.pellucid-cropped .pellucid-window {
  cursor: grab;
  touch-action: pinch-zoom;
}

.pellucid-diagram .pellucid-window svg {
  display: block;
  width: 100%;
  height: 100%;
  margin: 0;
  font:
    11px Menlo,
    "DejaVu Sans Mono",
    Consolas,
    monospace;
}

.pellucid-window text {
  white-space: pre;
}

.pellucid-grip {
  stroke: transparent;
  stroke-width: 10;
}

.pellucid-pointing :is([data-key], [data-from]):not(.pellucid-reached) {
  opacity: 0.25;
}

.pellucid-reached > polyline:not(.pellucid-grip) {
  stroke-width: 2.2;
}

.pellucid-zoom {
  position: absolute;
  top: 0;
  right: 0;
  display: flex;
  gap: 2px;
  opacity: 0;
}

.pellucid-diagram:is(:hover, :focus-within, .pellucid-cropped) .pellucid-zoom {
  opacity: 0.9;
}

:is(.pellucid-zoom, .pellucid-controls) button {
  padding: 2px 8px;
  border: var(--jp-border-width) solid var(--jp-border-color1);
  border-radius: var(--jp-border-radius);
  background: var(--jp-layout-color1);
  color: var(--jp-ui-font-color1);
  font: inherit;
  white-space: nowrap;
  cursor: pointer;
}
`,""]),o.d(r,{},{A:a})},26(e,r,o){var i=o(27),l=o.n(i),t=o(28),a=o.n(t),p=o(29),n=o(30),d=a()(l());d.i(p.A),d.i(n.A),d.push([e.id,`.pellucid-hole {
  border-radius: 2px;
  background: rgb(255 193 7 / 22%);
}

.pellucid-mark {
  display: flex;
  flex-wrap: wrap;
  gap: 4px 12px;
  align-items: center;
  justify-content: space-between;
  margin: 4px 0 0 calc(var(--jp-cell-collapser-width) + var(--jp-cell-prompt-width));
  padding: 3px 4px 3px 8px;
  border-left: 3px solid var(--jp-warn-color1);
  background: rgb(255 152 0 / 13%);
  color: var(--jp-ui-font-color1);
  font-size: var(--jp-ui-font-size1);
  overflow-wrap: anywhere;
}

.pellucid-button {
  padding: 2px 8px;
  border: var(--jp-border-width) solid var(--jp-border-color1);
  border-radius: var(--jp-border-radius);
  background: var(--jp-layout-color1);
  color: inherit;
  font: inherit;
  cursor: pointer;
}

.pellucid-button:hover {
  background: var(--jp-layout-color2);
}

.pellucid-outdated .jp-OutputArea {
  opacity: 0.65;
}

.pellucid-underline {
  text-decoration: underline wavy var(--pellucid-tone) 1px;
  text-decoration-skip-ink: none;
  text-underline-offset: 3px;
}

.pellucid-underline-error,
.pellucid-problem-error {
  --pellucid-tone: var(--jp-error-color1);
}

.pellucid-underline-warning,
.pellucid-problem-warning {
  --pellucid-tone: var(--jp-warn-color1);
}

.pellucid-underline-hole,
.pellucid-problem-hole {
  --pellucid-tone: var(--jp-brand-color1);
}

.pellucid-problem {
  padding-left: 8px;
  border-left: 3px solid var(--pellucid-tone);
}

.pellucid-hover,
.pellucid-panel {
  display: grid;
  gap: 6px;
  max-height: 40vh;
  padding: 6px 8px;
  overflow: auto;
  background: var(--jp-layout-color1);
  color: var(--jp-ui-font-color1);
  font-family: var(--jp-ui-font-family);
  font-size: var(--jp-ui-font-size1);
  overflow-wrap: anywhere;
  white-space: pre-wrap;
}

.cm-tooltip:has(> .pellucid-hover) {
  max-width: min(70ch, 90vw);
  border: var(--jp-border-width) solid var(--jp-border-color1);
  box-shadow: var(--jp-elevation-z4);
}

.pellucid-hover :is(pre, code),
.pellucid-panel :is(pre, code) {
  margin: 0;
  font-family: var(--jp-code-font-family);
  font-size: var(--jp-code-font-size);
  white-space: pre-wrap;
}

.pellucid-goal {
  font-weight: bold;
}

.pellucid-scope + .pellucid-goal {
  padding-top: 6px;
  border-top: var(--jp-border-width) solid var(--jp-border-color1);
}

.pellucid-chosen {
  outline: 2px solid var(--jp-brand-color1);
}

.pellucid-actions {
  display: flex;
  flex-wrap: wrap;
  gap: 4px;
}

.pellucid-loading {
  position: fixed;
  right: 16px;
  bottom: 40px;
  z-index: 10000;
  display: grid;
  gap: 6px;
  max-width: 40ch;
  padding: 10px 14px;
  border-radius: 4px;
  background: var(--jp-layout-color1, Canvas);
  box-shadow: 0 1px 6px rgb(128 128 128 / 70%);
  color: var(--jp-ui-font-color1, CanvasText);
  font: 13px var(--jp-ui-font-family, sans-serif);
}

@media print {
  .pellucid-button {
    display: none;
  }
}
`,""]),o.d(r,{},{A:d})},30(e,r,o){var i=o(27),l=o.n(i),t=o(28),a=(o.n(t))()(l());a.push([e.id,`.pellucid-stepper {
  --pellucid-changed: rgb(255 200 0 / 35%);
  --pellucid-faint: rgb(128 128 128 / 10%);
  --pellucid-rule: 1px solid rgb(128 128 128 / 25%);

  container-type: inline-size;
  max-width: 1200px;
  border: var(--pellucid-rule);
  border-left: 3px solid rgb(56 132 230 / 90%);
  border-radius: 5px;
  outline: none;
  color: var(--jp-content-font-color1);
  font: 13px / 1.5 var(--jp-content-font-family);
  overflow-wrap: anywhere;
}

.pellucid-stepper > div:not(:empty) {
  padding: 5px 12px;
}

.pellucid-stepper code,
.pellucid-source,
.pellucid-printed,
.pellucid-variable {
  font: 12px / 1.5 var(--jp-code-font-family);
  white-space: pre-wrap;
}

.pellucid-title {
  display: flex;
  gap: 12px;
  align-items: baseline;
  background: rgb(56 132 230 / 11%);
  overflow-wrap: normal;
}

.pellucid-controls {
  display: flex;
  gap: 6px;
  align-items: center;
}

.pellucid-controls input {
  flex: 1;
  min-width: 40px;
}

.pellucid-counter {
  min-width: 9.5em;
  font-variant-numeric: tabular-nums;
  text-align: right;
}

.pellucid-badge {
  padding: 1px 7px;
  border-radius: 9px;
  background: rgb(var(--pellucid-tone, 128 128 128) / 24%);
  font-size: 11px;
  font-weight: 600;

  &[data-tone="info"] {
    --pellucid-tone: 56 132 230;
  }

  &[data-tone="good"] {
    --pellucid-tone: 36 164 92;
  }

  &[data-tone="warning"] {
    --pellucid-tone: 226 156 20;
  }

  &[data-tone="error"] {
    --pellucid-tone: 230 72 72;
  }
}

.pellucid-stepper [data-role="quiet"],
.pellucid-notes,
.pellucid-number,
.pellucid-type,
.pellucid-panels header {
  opacity: 0.72;
}

.pellucid-stepper [data-role="keyword"] {
  font-weight: 700;
}

/* The source and the stack stand side by side, with the heap below them, or beside them where there is room. */
.pellucid-panels {
  display: grid;
  grid-template-columns: minmax(0, 3fr) minmax(0, 2fr);
  gap: 8px 12px;
}

.pellucid-panels > :nth-child(n + 3) {
  grid-column: 1 / -1;
}

@container (min-width: 940px) {
  .pellucid-panels:has(.pellucid-diagram) {
    grid-template-rows: auto auto 1fr;
    grid-template-columns: minmax(0, 4fr) minmax(0, 5fr);
  }

  .pellucid-panels:has(.pellucid-diagram) > * {
    grid-column: 1;
  }

  .pellucid-stepper .pellucid-panels > :has(.pellucid-diagram) {
    grid-area: 1 / 2 / 4;
  }
}

.pellucid-panels header {
  font-size: 12px;
  font-weight: 600;
}

.pellucid-source,
.pellucid-printed,
.pellucid-term {
  padding: 4px 6px;
  border-radius: 4px;
  background: var(--pellucid-faint);
}

.pellucid-source,
.pellucid-stack,
.pellucid-printed {
  position: relative;
  box-sizing: border-box;
  max-height: 240px;
  overflow-y: auto;
}

.pellucid-printed {
  height: 62px;
}

.pellucid-line {
  display: grid;
  grid-template-columns: auto minmax(0, 1fr);
  border-left: 3px solid transparent;
}

.pellucid-line > .pellucid-number {
  min-width: 3ch;
  margin-right: 1ch;
  text-align: right;
}

.pellucid-previous {
  border-color: rgb(128 128 128 / 45%);
}

.pellucid-current {
  border-color: rgb(56 132 230);
  background: rgb(56 132 230 / 12%);
}

.pellucid-line mark {
  border-radius: 2px;
  background: rgb(56 132 230 / 28%);
  color: inherit;
}

.pellucid-frame {
  margin-bottom: 4px;
  border: var(--pellucid-rule);
  border-radius: 4px;
}

.pellucid-frame > * {
  padding: 0 6px;
}

.pellucid-frame > :first-child {
  background: var(--pellucid-faint);
}

.pellucid-frame:last-child > :first-child {
  background: rgb(56 132 230 / 18%);
}

.pellucid-variable {
  display: flex;
  flex-wrap: wrap;
  column-gap: 1ch;
}

.pellucid-variable:is([data-state="moved"], [data-state="dropped"]) b {
  text-decoration: line-through;
}

.pellucid-type {
  margin-left: auto;
}

.pellucid-stepper :is(.pellucid-changed, [data-role="changed"]) {
  background: var(--pellucid-changed);
}

.pellucid-stepper .pellucid-changed text:not([text-decoration]) {
  stroke: #ffe566;
  stroke-linejoin: round;
  stroke-width: 6;
  paint-order: stroke;
}

.pellucid-stepper .pellucid-changed > polyline:not(.pellucid-grip) {
  stroke: #d9a400;
  stroke-width: 2.2;
}

.pellucid-subject > rect:last-child {
  stroke: rgb(56 132 230);
  stroke-width: 2.5;
}

.pellucid-ghost {
  opacity: 0.55;
}

.pellucid-move {
  fill: #e8710a;
  pointer-events: none;
}

.pellucid-move path {
  stroke: #e8710a;
  stroke-dasharray: 5 3;
  stroke-width: 2;
}
`,""]),o.d(r,{},{A:a})},28(e){e.exports=function(e){var r=[];return r.toString=function(){return this.map(function(r){var o="",i=void 0!==r[5];return r[4]&&(o+="@supports (".concat(r[4],") {")),r[2]&&(o+="@media ".concat(r[2]," {")),i&&(o+="@layer".concat(r[5].length>0?" ".concat(r[5]):""," {")),o+=e(r),i&&(o+="}"),r[2]&&(o+="}"),r[4]&&(o+="}"),o}).join("")},r.i=function(e,o,i,l,t){"string"==typeof e&&(e=[[null,e,void 0]]);var a={};if(i)for(var p=0;p<this.length;p++){var n=this[p][0];null!=n&&(a[n]=!0)}for(var d=0;d<e.length;d++){var c=[].concat(e[d]);i&&a[c[0]]||(void 0!==t&&(void 0===c[5]||(c[1]="@layer".concat(c[5].length>0?" ".concat(c[5]):""," {").concat(c[1],"}")),c[5]=t),o&&(c[2]&&(c[1]="@media ".concat(c[2]," {").concat(c[1],"}")),c[2]=o),l&&(c[4]?(c[1]="@supports (".concat(c[4],") {").concat(c[1],"}"),c[4]=l):c[4]="".concat(l)),r.push(c))}},r}},27(e){e.exports=function(e){return e[1]}},19(e,r,o){o.r(r);var i=o(20),l=o.n(i),t=o(21),a=o.n(t),p=o(22),n=o.n(p),d=o(23),c=o.n(d),u=o(24),s=o.n(u),f=o(25),h=o.n(f),g=o(26),m={};m.styleTagTransform=h(),m.setAttributes=c(),m.insert=n().bind(null,"head"),m.domAPI=a(),m.insertStyleElement=s(),l()(g.A,m);let v=g.A&&g.A.locals?g.A.locals:void 0;o.d(r,{},{default:v})},20(e){var r=[];function o(e){for(var o=-1,i=0;i<r.length;i++)if(r[i].identifier===e){o=i;break}return o}function i(e,i){for(var l={},t=[],a=0;a<e.length;a++){var p=e[a],n=i.base?p[0]+i.base:p[0],d=l[n]||0,c="".concat(n," ").concat(d);l[n]=d+1;var u=o(c),s={css:p[1],media:p[2],sourceMap:p[3],supports:p[4],layer:p[5]};if(-1!==u)r[u].references++,r[u].updater(s);else{var f=function(e,r){var o=r.domAPI(r);return o.update(e),function(r){r?(r.css!==e.css||r.media!==e.media||r.sourceMap!==e.sourceMap||r.supports!==e.supports||r.layer!==e.layer)&&o.update(e=r):o.remove()}}(s,i);i.byIndex=a,r.splice(a,0,{identifier:c,updater:f,references:1})}t.push(c)}return t}e.exports=function(e,l){var t=i(e=e||[],l=l||{});return function(e){e=e||[];for(var a=0;a<t.length;a++){var p=o(t[a]);r[p].references--}for(var n=i(e,l),d=0;d<t.length;d++){var c=o(t[d]);0===r[c].references&&(r[c].updater(),r.splice(c,1))}t=n}}},22(e){var r={};e.exports=function(e,o){var i=function(e){if(void 0===r[e]){var o=document.querySelector(e);if(window.HTMLIFrameElement&&o instanceof window.HTMLIFrameElement)try{o=o.contentDocument.head}catch(e){o=null}r[e]=o}return r[e]}(e);if(!i)throw Error("Couldn't find a style target. This probably means that the value for the 'insert' parameter is invalid.");i.appendChild(o)}},24(e){e.exports=function(e){var r=document.createElement("style");return e.setAttributes(r,e.attributes),e.insert(r,e.options),r}},23(e,r,o){e.exports=function(e){var r=o.nc;r&&e.setAttribute("nonce",r)}},21(e){e.exports=function(e){if("u"<typeof document)return{update:function(){},remove:function(){}};var r=e.insertStyleElement(e);return{update:function(o){var i,l,t;i="",o.supports&&(i+="@supports (".concat(o.supports,") {")),o.media&&(i+="@media ".concat(o.media," {")),(l=void 0!==o.layer)&&(i+="@layer".concat(o.layer.length>0?" ".concat(o.layer):""," {")),i+=o.css,l&&(i+="}"),o.media&&(i+="}"),o.supports&&(i+="}"),(t=o.sourceMap)&&"u">typeof btoa&&(i+="\n/*# sourceMappingURL=data:application/json;base64,".concat(btoa(unescape(encodeURIComponent(JSON.stringify(t))))," */")),e.styleTagTransform(i,r,e.options)},remove:function(){var e;null===(e=r).parentNode||e.parentNode.removeChild(e)}}}},25(e){e.exports=function(e,r){if(r.styleSheet)r.styleSheet.cssText=e;else{for(;r.firstChild;)r.removeChild(r.firstChild);r.appendChild(document.createTextNode(e))}}}}]);