// The budget planner's page.
import { effect } from '@preact/signals-core';
import type { ToPlanner } from '../planner-messages';
import { element, fill } from './dom';
import { actionsView, showApplied, showPreview } from './planner/apply';
import { catchUp } from './planner/catch-up';
import { budget } from './planner/inputs';
import { latency } from './planner/latency';
import { showFetched } from './planner/latency-fetch';
import { markdownOf } from './planner/markdown';
import { region } from './planner/region';
import { addSection } from './planner/section';
import { slowdown } from './planner/slowdown';
import { adopt, live, plan, send, usualWindow } from './planner/state';
import { time } from './planner/time';
import { answerView, clientPicker, fieldsView, todayView } from './planner/verdict';
import { ways } from './planner/ways';

const sections = [ways, time, region, slowdown, catchUp, latency];

const [title, subtitle] = [element('h1'), element('span', { class: 'quiet' })];
const notice = element('p', { class: 'notice', role: 'status' });
const main = element(
  'main',
  { hidden: '' },
  element('header', {}, title, subtitle, clientPicker()),
  ...[notice, answerView(), fieldsView(), todayView()],
  actionsView(() => (budget.value ? markdownOf(budget.value, sections) : '')),
);
document.body.append(main);
effect(() => {
  const { name = 'Poll budget', groupId, client } = plan.value ?? {};
  fill(title, name);
  fill(subtitle, [groupId && `group ${groupId}`, client].filter((part) => part).join(' · '));
});

function receive(message: ToPlanner): void {
  if (message.type === 'live') live.value = message.live;
  else if (message.type === 'preview') showPreview(message.change, message.preview);
  else if (message.type === 'applied') showApplied(message.change);
  else if (message.type === 'fetched') showFetched(message);
  else {
    usualWindow.value = message.window ?? usualWindow.value;
    adopt(message.plan);
    fill(notice, message.notice);
    if (!main.hidden) return;
    // Only now, as a chart needs its size and its figures.
    main.hidden = false;
    for (const section of sections) addSection(main, section);
  }
}

window.addEventListener('message', ({ data, origin }: MessageEvent<ToPlanner>) => {
  if (origin === window.origin) receive(data);
});
send({ type: 'ready' });
