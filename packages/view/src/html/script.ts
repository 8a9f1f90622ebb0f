/**
 * Runs in the page. Each document's text and each list of entities is one tab stop, since a book has thousands of
 * mentions, and the arrow keys move within it. A document is indexed on first interaction.
 */
export const SCRIPT = `
const status = document.querySelector('[role=status]');
const indexes = new Map();
let highlighted = [];

function groupBy(elements, key) {
  const groups = new Map();
  for (const element of elements) {
    const name = element.dataset[key];
    if (!groups.has(name)) groups.set(name, []);
    groups.get(name).push(element);
  }
  return groups;
}

function getIndex(element) {
  const article = element.closest('article');
  if (!indexes.has(article)) {
    const fragments = [...article.querySelectorAll('.mention')];
    const buttons = [...article.querySelectorAll('.entity')];
    const mentions = fragments.filter((fragment) => !fragment.matches('.continuation'));
    indexes.set(article, {
      mentions,
      buttons,
      mentionsByEntity: groupBy(mentions, 'entity'),
      fragmentsByEntity: groupBy(fragments, 'entity'),
      buttonsByEntity: groupBy(buttons, 'entity'),
      fragmentsByMention: groupBy(fragments, 'mention'),
    });
  }
  return indexes.get(article);
}

const findTarget = (node) => node?.closest?.('[data-entity]');
const getSide = (element) => element.dataset.entity.replace(/[0-9]+/, '');

/** Returns a mention's first fragment, or an entity's first mention. */
function findMention(element) {
  const { entity, mention: mentionId } = element.dataset;
  return getIndex(element).mentionsByEntity.get(entity).find((mention) => !mentionId || mention.dataset.mention === mentionId);
}

/** Highlights an entity and, in a comparison, the matching mentions on the other side. */
function highlightEntity(element) {
  for (const other of highlighted) other.classList.remove('highlighted');
  highlighted = [];
  status.textContent = '';
  if (!element) return;
  const { mentionsByEntity, fragmentsByEntity, buttonsByEntity, fragmentsByMention } = getIndex(element);
  const { entity, mention: mentionId, confidence, error } = element.dataset;
  const mentions = mentionsByEntity.get(entity);
  const opposite = mentions
    .flatMap((mention) => fragmentsByMention.get(mention.dataset.mention))
    .filter((fragment) => getSide(fragment) !== getSide(element));
  highlighted = [...fragmentsByEntity.get(entity), ...buttonsByEntity.get(entity), ...opposite];
  for (const other of highlighted) other.classList.add('highlighted');
  const count = mentionId && 'mention ' + (mentions.indexOf(findMention(element)) + 1) + ' of ' + mentions.length;
  const details = [count, element.title, confidence && 'confidence ' + confidence, error].filter(Boolean);
  status.append(buttonsByEntity.get(entity)[0].querySelector('bdi').cloneNode(true), ['', ...details].join(' · '));
}

function focusElement(element) {
  if (!element) return;
  const kind = element.matches('.entity') ? '.entity' : '.mention';
  element.closest('article').querySelector(kind + '[tabindex="0"]').tabIndex = -1;
  element.tabIndex = 0;
  element.focus();
  highlightEntity(element);
}

function findDestination(element, key) {
  const { mentions, buttons, mentionsByEntity } = getIndex(element);
  const getNeighbour = (list, by) => list.at((list.indexOf(element) + by) % list.length);
  const down = { ArrowDown: 1, ArrowUp: -1 }[key];
  const right = { ArrowRight: 1, ArrowLeft: -1 }[key];
  if (element.matches('.entity')) return down ? getNeighbour(buttons, down) : right && findMention(element);
  if (down) return getNeighbour(mentions.filter((other) => getSide(other) === getSide(element)), down);
  const own = mentionsByEntity.get(element.dataset.entity);
  if (right) return getNeighbour(own, element.closest('article').dataset.direction === 'rtl' ? -right : right);
  if (key === 'Enter') return getIndex(element).fragmentsByMention.get(element.dataset.mention).map(findMention).find((other) => getSide(other) !== getSide(element));
  return { Home: own[0], End: own.at(-1) }[key];
}

for (const article of document.querySelectorAll('article')) {
  article.querySelectorAll('.entity').forEach((button, index) => (button.tabIndex = index ? -1 : 0));
  article.querySelector('.mention')?.setAttribute('tabindex', 0);
}

// Not mouseover, which also fires when the keyboard scrolls text under a resting pointer.
let hovered;
addEventListener('mousemove', ({ target }) => {
  if (findTarget(target) !== hovered) highlightEntity((hovered = findTarget(target)) ?? findTarget(document.activeElement));
});
addEventListener('focusin', ({ target }) => highlightEntity(findTarget(target)));
addEventListener('focusout', () => highlightEntity());
addEventListener('click', ({ target }) => {
  if (findTarget(target)) focusElement(findMention(findTarget(target)));
});
addEventListener('keydown', (event) => {
  const element = findTarget(event.target);
  if (!element || event.altKey || event.ctrlKey || event.metaKey || event.shiftKey) return;
  if (event.key === 'Escape') return element.blur();
  const next = findDestination(element, event.key);
  if (!next) return;
  event.preventDefault();
  focusElement(next);
});
`;
