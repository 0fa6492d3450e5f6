import { it } from 'vitest';
import { about } from '../support/check';
import { worker } from '../support/csharp';
import { kafkaPython } from '../support/python';

const { expectMarked } = about('poison-pill');

it('pydantic throws on a bad record', () =>
  expectMarked(
    kafkaPython('order = Order.model_validate_json(message.value)  #! poison-pill', {
      top: 'import pydantic\nclass Order(pydantic.BaseModel):\n    id: str',
    }),
  ));

it('a FromString that only wraps text cannot fail', () =>
  expectMarked(worker('var data = System.BinaryData.FromString(result.Message.Value);')));
